import type { Corpus, Meaning, Passage } from "../../ports/meaning";
import type { WordIndex } from "../../ports/search";
import { Hit } from "./hits";
import { type Concept, parseQuery } from "./query";
import { rank } from "./rank";

/** What the best match by words adds to a closeness, and what having every word of the query adds. */
const WORDS = 0.18;
const EVERY_WORD = 0.15;
/** What a passage without a vector is taken to have, if it is the best match by words. */
const UNKNOWN_CLOSENESS = 0.45;
/** Unrelated texts come this close by chance, and a little closer the more there are of them. */
const CHANCE = 0.26;
const CHANCE_PER_TENFOLD = 0.04;

export interface Searchable extends WordIndex {
  passages(): (Passage & { document: number })[];
}

/** What has a text's words or is close to it in meaning, in no order. Without a model, that is BM25 alone. */
export function findHits(meaning: Meaning, corpus: Corpus, index: Searchable, text: string) {
  const concepts = parseQuery(index, text, true);
  // The first letters of a word mean nothing yet.
  const hasSense = concepts.some(({ counts }) => counts) && text.trim().length > 2;
  const passages = hasSense && meaning.isOn ? index.passages() : [];
  if (passages.length > 0) meaning.expect(text.trim());
  const byWords = rank(index, concepts);
  const closeness = passages.length > 0 ? meaning.closeness(text.trim(), corpus, passages) : undefined;
  if (!closeness) return { concepts, hits: byWords };

  const asked = concepts.filter(({ counts }) => counts).length;
  const best = byWords.bestScore || 1;
  // Between the best score that there is and one that would be good for such a query, so a poor best counts for less.
  const scale = Math.sqrt(best * Math.log(passages.length + 2) * Math.sqrt(asked));
  const chance = CHANCE + CHANCE_PER_TENFOLD * Math.max(0, Math.log10(passages.length / 100));
  const named = namedIn(index, concepts, text);
  const worded = new Map(byWords.all().map((hit) => [hit.document, hit]));
  const hits: Hit[] = [];
  passages.forEach(({ document }, place) => {
    const near = closeness[place] ?? NaN;
    const margin = near >= chance ? near - chance : undefined;
    if (!worded.has(document) && margin === undefined) return;
    const hit = worded.get(document) ?? new Hit(document);
    const { score } = hit;
    const share = hit.words / asked;
    const sum =
      (Number.isNaN(near) ? (UNKNOWN_CLOSENESS * score) / best : Math.max(0, near)) +
      (WORDS * score) / scale +
      EVERY_WORD * share ** 2 +
      (named.get(document) ?? 0);
    // Squared, the scores spread as BM25's do, so a priority lifts a memory as far with a model as without.
    hit.score = 10 * sum ** 2;
    hit.margin = margin;
    hits.push(hit);
  });
  return { concepts, hits: byWords.replacedBy(hits) };
}

/** A model cannot tell `retryCount` from `retryLimit`. The more of a query an identifier is, the more it decides. */
function namedIn(index: WordIndex, concepts: Concept[], text: string): Map<number, number> {
  const weight = 1 / text.trim().split(/\s+/).length;
  const bonuses = new Map<number, number>();
  for (const { identifier } of concepts)
    for (const document of identifier ? index.documentsWith(identifier) : [])
      bonuses.set(document, (bonuses.get(document) ?? 0) + weight);
  return bonuses;
}

export function foundBy({ matched, margin }: Pick<Hit, "matched" | "margin">): ("words" | "meaning")[] {
  return [...(matched.length > 0 ? ["words" as const] : []), ...(margin === undefined ? [] : ["meaning" as const])];
}

/** "matches retry, gateway, and is close in meaning". */
export function describeHit({ matched, margin }: Pick<Hit, "matched" | "margin">): string {
  const own = matched.filter(({ counts }) => counts);
  const words = (own.length > 0 ? own : matched).slice(0, 6).map(({ word }) => word);
  if (words.length === 0) return "is close in meaning";
  return `matches ${words.join(", ")}${margin === undefined ? "" : ", and is close in meaning"}`;
}
