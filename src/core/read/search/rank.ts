import { inAnchor, repeated } from "../../analysis/words/document";
import type { WordIndex } from "../../ports/search";
import { Hits, type Presence, WORD } from "./hits";
import type { Concept } from "./query";
import { Tally } from "./tally";

const K1 = 1.2;
/** Memories are all short, and a longer one mostly adds its reasons, so length counts for less than is usual. */
const B = 0.2;
const ANCHOR_FREQUENCY = 0.3;

/** They are as long as the index, so they are made once. */
const scratch = { frequencies: new Tally(), best: new Tally(), scores: new Tally(), counts: new Tally() };

/** BM25. */
export function rank(index: WordIndex, concepts: Concept[]): Hits {
  const { count, averageLength, highest } = index.statistics();
  const { frequencies, best, scores, counts } = scratch;
  for (const tally of [frequencies, best, scores, counts]) tally.reset(highest);
  const presence: Presence = [];
  for (const concept of concepts) {
    const lists: (readonly number[])[] = [];
    let ceiling = Infinity;
    for (const [place, { term, weight }] of concept.variants.entries()) {
      frequencies.reset(highest);
      const inText = index.documentsWith(term);
      const inAnchors = index.documentsWith(inAnchor(term));
      if (inText.length + inAnchors.length === 0) continue;
      lists.push(inText, inAnchors);
      frequencies.addTo(inText, 1);
      frequencies.addTo(index.documentsWith(repeated(term)), 1);
      frequencies.addTo(inAnchors, ANCHOR_FREQUENCY);
      // A rare completion must not outscore the common word that was typed.
      const rarity = Math.min(ceiling, Math.log(1 + (count - frequencies.size + 0.5) / (frequencies.size + 0.5)));
      if (place === 0) ceiling = rarity;
      saturate(index, frequencies, best, weight * rarity, averageLength);
    }
    presence.push({ concept, lists });
    for (let at = 0; at < best.size; at++) {
      const document = best.documentAt(at);
      scores.add(document, best.of(document));
      counts.add(document, concept.counts ? WORD + 1 : 1);
    }
    best.reset(highest);
  }
  const documents = scores.toDocuments();
  return new Hits(documents, scores.valuesOf(documents), counts.valuesOf(documents), presence);
}

function saturate(index: WordIndex, frequencies: Tally, best: Tally, worth: number, averageLength: number): void {
  for (let at = 0; at < frequencies.size; at++) {
    const document = frequencies.documentAt(at);
    const frequency = frequencies.of(document);
    const saturation = K1 * (1 - B + (B * index.lengthOf(document)) / averageLength);
    best.raise(document, (worth * frequency * (K1 + 1)) / (frequency + saturation));
  }
}
