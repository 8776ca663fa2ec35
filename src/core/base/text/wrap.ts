import { oneLine } from "./plain";

/** How much of an average letter's width a character takes in a proportional font. */
const WIDTHS: [RegExp, number][] = [
  [/[ijl.,:;'`!|()[\] ]/, 0.55],
  [/[ftr/-]/, 0.7],
  [/[mwMW@]/, 1.55],
  [/[A-Z]/, 1.25],
  [/[\u2e80-\uffef\p{Emoji_Presentation}]/u, 2],
];

/** Breaks text into lines of at most `width` average letters. A list's items keep lines of their own. */
export function wrap(text: string, width: number): string[] {
  return text
    .replace(/^[ \t]*```.*$/gm, "")
    .split(/\n(?=\s*(?:[-*] |\d+\. ))|(?<=:) (?=- |1\. )/)
    .flatMap((paragraph) => wrapParagraph(oneLine(paragraph), width));
}

function wrapParagraph(text: string, width: number): string[] {
  const lines: string[] = [];
  let room = 0;
  // A word that is longer than a line breaks after its punctuation if it can, and otherwise anywhere.
  const split = (word: string, at: RegExp) => (widthOf(word.trimEnd()) > width ? word.split(at) : [word]);
  const words = text.split(/(?<= )/).flatMap((word) => split(word, /(?<=[/.(_-])/));
  for (const word of words.flatMap((each) => split(each, /(?=.)/u))) {
    if (widthOf(word.trimEnd()) > room || lines.length === 0) [lines[lines.length], room] = ["", width];
    lines[lines.length - 1] = (lines.at(-1) ?? "") + word;
    room -= widthOf(word);
  }
  return lines.map((line) => line.trimEnd()).filter(Boolean);
}

function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 1.05;
  return width;
}
