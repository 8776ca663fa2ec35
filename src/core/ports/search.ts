import type { Facts } from "../analysis/words/document";
import type { MemoryFilter } from "../model/memories/filter";
import type { StoredMemory } from "../model/memories/memory";
import type { Passage } from "./meaning";

export interface Search {
  /** Proposals are in it only if the filter includes them. */
  index(filter: MemoryFilter): SearchIndex;
}

/** Which memories have which terms. Retired memories are in it too. A document is a number that stands for a memory. */
export interface SearchIndex extends WordIndex {
  /** Every document, newest first. */
  passages(): (Passage & { document: number })[];
  factsOf(document: number): Facts;
  /** Those of the documents that pass a filter, in the same order. */
  passing(documents: number[], filter: MemoryFilter): number[];
  /** A quick test for documents that pass a filter, are current and have no time limit. It may miss some. */
  ordinaryTest(filter: MemoryFilter): (document: number) => boolean;
  /** The current memories that a retired one leads to. */
  successorsOf(document: number): readonly number[];
  /** The documents of the rows with these ids. */
  documentsOf(ids: string[]): Map<string, number>;
  memoriesOf(documents: number[]): Map<number, StoredMemory>;
}

/** All that ranking by words needs. */
export interface WordIndex {
  /** No document's number is above `highest`. */
  statistics(): { count: number; averageLength: number; highest: number };
  lengthOf(document: number): number;
  /** In rising order. */
  documentsWith(term: string): readonly number[];
  /** In no order, and perhaps with terms that no document has any more. */
  termsStartingWith(prefix: string): readonly string[];
}
