import { inAnchor, repeated } from "../../analysis/words/document";
import { firstWhere } from "../../base/lists";
import type { WordIndex } from "../../ports/search";
import type { Concept } from "./query";
import { Tally } from "./tally";

const K1 = 1.2;
/** Memories are all short, and a longer one mostly adds its reasons, so length counts for less than is usual. */
const B = 0.2;
const ANCHOR_FREQUENCY = 0.3;

/** They are as long as the index, so they are made once. */
const scratch = { frequencies: new Tally(), best: new Tally(), scores: new Tally(), counts: new Tally() };
/** A document's count of concepts and its count of words share a number, and a query has fewer concepts than this. */
const WORD = 1024;

/** For each concept of a query, the lists of the documents that have it. */
type Presence = { concept: Concept; lists: (readonly number[])[] }[];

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
    const { document } = this;
    const has = (list: readonly number[]) =>
      list[firstWhere(list.length, (at) => (list[at] ?? 0) >= document)] === document;
    return this.presence.filter(({ lists }) => lists.some(has)).map(({ concept }) => concept);
  }
}

/** A query's scores. They hold until the next query is scored. */
export interface Scores {
  best: number;
  /** In no order. */
  hitsFrom(least: number): Hit[];
}

/** BM25, in no order. */
export function rank(index: WordIndex, concepts: Concept[]): Hit[] {
  return score(index, concepts).hitsFrom(0);
}

/** For a caller that wants only the top of the ranking, and need not pay for the thousands below. */
export function score(index: WordIndex, concepts: Concept[]): Scores {
  const { count, averageLength, highest } = index.statistics();
  const { frequencies, best, scores, counts } = scratch;
  for (const tally of [frequencies, best, scores, counts]) tally.reset(highest);
  let top = 0;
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
      top = Math.max(top, scores.add(document, best.of(document)));
      counts.add(document, concept.counts ? WORD + 1 : 1);
    }
    best.reset(highest);
  }
  return { best: top, hitsFrom: (least) => hitsFrom(least, presence) };
}

function hitsFrom(least: number, presence: Presence): Hit[] {
  const { scores, counts } = scratch;
  const hits: Hit[] = [];
  for (let at = 0; at < scores.size; at++) {
    const document = scores.documentAt(at);
    if (scores.of(document) < least) continue;
    const hit = new Hit(document, presence);
    hit.score = scores.of(document);
    hit.concepts = counts.of(document) % WORD;
    hit.words = Math.floor(counts.of(document) / WORD);
    hits.push(hit);
  }
  return hits;
}

function saturate(index: WordIndex, frequencies: Tally, best: Tally, worth: number, averageLength: number): void {
  for (let at = 0; at < frequencies.size; at++) {
    const document = frequencies.documentAt(at);
    const frequency = frequencies.of(document);
    const saturation = K1 * (1 - B + (B * index.lengthOf(document)) / averageLength);
    best.raise(document, (worth * frequency * (K1 + 1)) / (frequency + saturation));
  }
}

export function bestScore(hits: Hit[]): number {
  return hits.reduce((best, { score }) => Math.max(best, score), 0);
}
