export const META_VARIABLE = /\$\$\$(?:[A-Z_][A-Z\d_]*)?(?!\w)|\$\$?[A-Z_][A-Z\d_]*(?!\w)/g;
const WORD_CHARACTER = /\w/;

/** The words that every match of a pattern has, the longest first. Code without one of them need not be parsed. */
export function literalWordsOf(pattern: string): string[] {
  return [...new Set(pattern.replace(META_VARIABLE, " ").match(/\w+/g))].sort((a, b) => b.length - a.length);
}

/** Where a text has a whole word, from an offset on, or -1. */
export function indexOfWord(text: string, word: string, from = 0): number {
  let index = text.indexOf(word, from);
  while (index >= 0 && WORD_CHARACTER.test(text.charAt(index - 1) + text.charAt(index + word.length)))
    index = text.indexOf(word, index + word.length);
  return index;
}

/**
 * Makes a quick test of which patterns may match in a text. Besides having a pattern's words, two that are joined as in
 * `db.query` must follow one another, or have a comment between them.
 */
export function prefilterOf(patterns: string[]): (text: string) => Set<string> {
  const needs = patterns.map((pattern) => {
    const joined = pattern.replace(META_VARIABLE, " ").matchAll(/\b(\w+)(?:\.|::|->)(?=(\w+))/g);
    const pairs = Array.from(
      joined,
      ([, first = "", second = ""]) => new RegExp(`\\b${first}\\W*?(?:\\b${second}\\b|/[/*]|#)`),
    );
    return { pattern, words: literalWordsOf(pattern), pairs };
  });
  const anyWord = new RegExp(`\\b(?:${[...new Set(needs.flatMap(({ words }) => words))].join("|") || "$^"})\\b`, "g");
  return (text) => {
    const found = new Set(text.match(anyWord));
    const passing = needs.filter(
      ({ words, pairs }) => words.every((word) => found.has(word)) && pairs.every((pair) => pair.test(text)),
    );
    return new Set(passing.map(({ pattern }) => pattern));
  };
}
