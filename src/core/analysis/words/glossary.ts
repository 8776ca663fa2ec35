import escapeRegExp from "escape-string-regexp";
import type { StoredMemory } from "../../model/memories/memory";

const LEADING_TERM =
  /^(?:(?:an?|the) )?(?:[`"“*]+([^`"”*\n]{1,60})[`"”*]+|([^\n:：=]{1,60}?)(?:[:：]|\s[-–—=]\s|\s(?:is|are|means|stands for|refers to)\s))/i;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

type Entry = Pick<StoredMemory, "namespace" | "title" | "content" | "metadata">;

/** The word that a glossary entry defines: its title, its `term` metadata, or what its text starts with. */
export function termDefinedBy({ namespace, title, content, metadata }: Entry): string | undefined {
  if (namespace !== "glossary") return undefined;
  const [, quoted, plain] = LEADING_TERM.exec(content) ?? [];
  return (title ?? metadata.term?.toString() ?? quoted ?? plain)?.trim() || undefined;
}

/** Where a text uses an entry's term: in any case, in the plural, or as part of a name such as `tenantId`. */
export function usesOfTerm(entry: Entry, text: string): [start: number, end: number][] {
  const words = termDefinedBy(entry)
    ?.split(/[\s_-]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean);
  if (!words?.length) return [];
  const escaped = words.map(escapeRegExp);
  const pattern = new RegExp(
    `${escaped.join("[\\s_-]?").replace(/(?<=\p{L})y$/iu, "(?:y|ie)")}(?:e?s(?![a-z]))?`,
    // "IT" is not "it".
    /^\p{Lu}{2,4}$/u.test(words.join("")) ? "gu" : "giu",
  );
  return Array.from(text.matchAll(pattern), ({ index, 0: found }): [number, number] => [
    index,
    index + found.length,
  ]).filter((span) => span.every((index) => isBoundary(text, index)));
}

function isBoundary(text: string, index: number): boolean {
  const around = text.slice(Math.max(0, index - 1), index + 2);
  return (
    index === 0 ||
    !/^\p{L}\p{L}/u.test(around) ||
    /^\p{Ll}\p{Lu}|^\p{Lu}\p{Lu}\p{Ll}/u.test(around) ||
    UNSPACED.test(around.slice(0, 2))
  );
}
