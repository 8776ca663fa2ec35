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

export function hasWords(text: string, words: string[]): boolean {
  return words.every((word) => indexOfWord(text, word) >= 0);
}
