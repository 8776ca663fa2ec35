import type { WordIndex } from "../store";
import { inAnchor, repeated } from "./document";
import type { Concept } from "./query";

const K1 = 1.2;
/** Memories are all short, and a longer one mostly adds its reasons, so length counts for less than is usual. */
const B = 0.2;
const ANCHOR_FREQUENCY = 0.3;

/** For each word of a query, which documents have it. */
type Presence = { concept: Concept; has: Uint8Array }[];

/** A common word makes thousands of these and few are shown, so what only the shown need is worked out on demand. */
export class Hit {
  score = 0;
  /** How many of the query's concepts it has, and how many of those are words in their own right. */
  concepts = 0;
  words = 0;
  /** If a model found it: by how much it is closer to the query than chance. */
  margin?: number = undefined;

  constructor(
    /** The index's name for a memory. */
    readonly document: number,
    private readonly presence: Presence = [],
  ) {}

  /** The concepts that it has. */
  get matched(): Concept[] {
    return this.presence.filter(({ has }) => has[this.document]).map(({ concept }) => concept);
  }
}

/** BM25, in no order. */
export function rank(index: WordIndex, concepts: Concept[]): Hit[] {
  const { count, averageLength, highest } = index.statistics();
  const [frequencies, best] = [new Tally(highest), new Tally(highest)];
  const hits: Hit[] = [];
  const places = new Uint32Array(highest + 1);
  const presence: Presence = [];
  for (const concept of concepts) {
    let ceiling = Infinity;
    for (const [place, { term, weight }] of concept.variants.entries()) {
      frequencies.clear();
      frequencies.addTo(index.documentsWith(term), 1);
      frequencies.addTo(index.documentsWith(repeated(term)), 1);
      frequencies.addTo(index.documentsWith(inAnchor(term)), ANCHOR_FREQUENCY);
      const having = frequencies.documents.length;
      if (having === 0) continue;
      // A rare completion must not outscore the common word that was typed.
      const rarity = Math.min(ceiling, Math.log(1 + (count - having + 0.5) / (having + 0.5)));
      if (place === 0) ceiling = rarity;
      for (const document of frequencies.documents) {
        const frequency = frequencies.of(document);
        const saturation = K1 * (1 - B + (B * index.lengthOf(document)) / averageLength);
        best.raise(document, (weight * rarity * frequency * (K1 + 1)) / (frequency + saturation));
      }
    }
    if (best.documents.length === 0) continue;
    const has = new Uint8Array(highest + 1);
    presence.push({ concept, has });
    for (const document of best.documents) {
      const hit = hits[(places[document] ||= hits.push(new Hit(document, presence))) - 1];
      if (!hit) continue;
      has[document] = 1;
      hit.score += best.of(document);
      hit.concepts++;
      if (concept.counts) hit.words++;
    }
    best.clear();
  }
  return hits;
}

export function bestScore(hits: Hit[]): number {
  return hits.reduce((best, { score }) => Math.max(best, score), 0);
}

/** A positive number for each of some documents. It is several times quicker than a Map. */
class Tally {
  documents: number[] = [];
  private readonly values: Float64Array;

  constructor(highest: number) {
    this.values = new Float64Array(highest + 1);
  }

  of(document: number): number {
    return this.values[document] ?? 0;
  }

  addTo(documents: readonly number[], amount: number): void {
    for (const document of documents) this.raise(document, this.of(document) + amount);
  }

  raise(document: number, value: number): void {
    const before = this.of(document);
    if (before === 0) this.documents.push(document);
    if (value > before) this.values[document] = value;
  }

  clear(): void {
    for (const document of this.documents) this.values[document] = 0;
    this.documents = [];
  }
}
