import type { StoredMemory } from "../memories/memory";
import { wordsOf } from "./words";

// The index only says which memories have a term. What else BM25 needs is spelled in further terms.

/** The term stands twice or more in the text. */
export const repeated = (term: string) => `§${term}`;
/** The term stands in an anchor. */
export const inAnchor = (term: string) => `¶${term}`;

/** What the index holds for a memory. */
export function documentOf({ title, content, tags, anchors }: StoredMemory): { terms: string[]; length: number } {
  const words = wordsOf([title, title, content, ...tags].join("\n"));
  const terms = new Set<string>();
  for (const { term } of words) terms.add(terms.has(term) ? repeated(term) : term);
  // An extension says little about the subject.
  const places = anchors
    .filter(({ path }) => !path.startsWith("!"))
    .map(({ path, symbol = "" }) => `${path.replace(/\.\w+$/, "")} ${symbol}`);
  for (const { term, kind } of wordsOf(places.join(" "))) if (kind !== "stop") terms.add(inAnchor(term));
  return { terms: [...terms], length: words.filter(({ kind }) => kind !== "stop").length };
}
