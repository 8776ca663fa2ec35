import type { WordIndex } from "../store";
import { inAnchor, repeated } from "./document";
import type { Concept } from "./query";

const K1 = 1.2;
/** Memories are all short, and a longer one mostly adds its reasons, so length counts for less than is usual. */
const B = 0.2;
const ANCHOR_FREQUENCY = 0.3;

export interface Hit {
  /** The index's name for a memory. */
  document: number;
  score: number;
  /** The words of the query that it has. */
  matched: Concept[];
  /** If a model found it: by how much it is closer to the query than chance. */
  margin?: number;
}

/** BM25, best first. */
export function rank(index: WordIndex, concepts: Concept[]): Hit[] {
  const { count, averageLength } = index.statistics();
  const hits = new Map<number, Hit>();
  for (const concept of concepts) {
    const best = new Map<number, number>();
    let ceiling = Infinity;
    for (const [place, { term, weight }] of concept.variants.entries()) {
      const frequencies = frequenciesOf(index, term);
      if (frequencies.size === 0) continue;
      // A rare completion must not outscore the common word that was typed.
      const rarity = Math.min(ceiling, Math.log(1 + (count - frequencies.size + 0.5) / (frequencies.size + 0.5)));
      if (place === 0) ceiling = rarity;
      for (const [document, frequency] of frequencies) {
        const saturation = K1 * (1 - B + (B * index.lengthOf(document)) / averageLength);
        best.set(
          document,
          Math.max(best.get(document) ?? 0, (weight * rarity * frequency * (K1 + 1)) / (frequency + saturation)),
        );
      }
    }
    for (const [document, score] of best) {
      const hit = hits.get(document) ?? { document, score: 0, matched: [] };
      hit.score += score;
      hit.matched.push(concept);
      hits.set(document, hit);
    }
  }
  return [...hits.values()].sort((a, b) => b.score - a.score);
}

function frequenciesOf(index: WordIndex, term: string): Map<number, number> {
  const frequencies = new Map<number, number>();
  for (const [spelling, frequency] of [
    [term, 1],
    [repeated(term), 1],
    [inAnchor(term), ANCHOR_FREQUENCY],
  ] as const) {
    for (const document of index.documentsWith(spelling))
      frequencies.set(document, (frequencies.get(document) ?? 0) + frequency);
  }
  return frequencies;
}
