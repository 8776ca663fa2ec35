import { cached } from "../../base/cache";
import type { SearchIndex } from "../../ports/search";

export interface WeightedTerm {
  term: string;
  /** As it was written. */
  word: string;
  weight: number;
  spot: { path: string; line?: number };
}

export interface Overlap {
  /** From 0 to 1, which is the best document's, if that shares more than a rare word or two. */
  strength: number;
  /** The weightiest first. */
  shared: WeightedTerm[];
}

/** How much of some terms each document has. A rare term counts for much more, and a long memory for less. */
export function overlapsOf(index: SearchIndex, terms: WeightedTerm[]): Map<number, Overlap> {
  const { count, averageLength } = index.statistics();
  const overlaps = new Map<number, Overlap>();
  const weighted = terms.map((each) => {
    const documents = index.documentsWith(each.term);
    return { documents, term: { ...each, weight: each.weight * Math.log((count + 1) / (documents.length || 1)) ** 2 } };
  });
  for (const { documents, term } of weighted.sort((a, b) => b.term.weight - a.term.weight)) {
    for (const document of documents.length > MAX_DOCUMENTS ? [] : documents) {
      const overlap = cached(overlaps, document, () => ({ strength: 0, shared: [] }));
      overlap.strength += term.weight / Math.sqrt(1 + index.lengthOf(document) / averageLength);
      overlap.shared.push(term);
    }
  }
  const best = [...overlaps.values()].reduce(
    (most, { strength }) => Math.max(most, strength),
    Math.log(count + 1) ** 2,
  );
  for (const overlap of overlaps.values()) overlap.strength /= best;
  return overlaps;
}

/** A term that more memories than this have tells none of them apart. */
const MAX_DOCUMENTS = 2000;
