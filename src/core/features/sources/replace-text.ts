const TOKEN = /[\p{L}\p{N}]+|[^\s*_-]/gu;
const LIST_MARKER = /^\s*(?:>\s*)*(?:[-*+]|\d+[.)])?\s*(?:\[[ x]\]\s*)?$/i;

/**
 * A file's text with a rule changed or, without `replacement`, removed. The rule is looked for from its line on, however
 * it is wrapped or emphasised, and only the words that differ are replaced. Undefined if it is not there.
 */
export function replaceText(text: string, line: number, old: string, replacement?: string): string | undefined {
  const from = text.split("\n", line - 1).reduce((offset, each) => offset + each.length + 1, 0);
  const [inFile, wanted] = [tokensOf(text, from), tokensOf(old)];
  const first = inFile.findIndex((_, start) => wanted.every(({ word }, place) => inFile[start + place]?.word === word));
  const found = first < 0 ? [] : inFile.slice(first, first + wanted.length);
  const [start, end] = [found[0]?.start, found.at(-1)?.end];
  if (start === undefined || end === undefined) return undefined;
  if (replacement === undefined) return withoutRange(text, start, end);

  const fresh = tokensOf(replacement);
  const isSame = (place: number) => wanted.at(place)?.word === fresh.at(place)?.word;
  const shorter = Math.min(wanted.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isSame(head)) head++;
  while (head + tail < shorter && isSame(-1 - tail)) tail++;
  const middleOf = (tokens: Token[], all: [number, number]) =>
    head + tail < Math.min(wanted.length, fresh.length)
      ? [tokens[head]?.start, tokens.at(-1 - tail)?.end]
      : [head > 0 ? tokens[head - 1]?.end : all[0], tail > 0 ? tokens.at(-tail)?.start : all[1]];
  const [cut, resume] = middleOf(found, [start, end]);
  const prefix = prefixAt(text, start);
  const indent = LIST_MARKER.test(prefix) && !/^(- |1\. )/.test(old) ? prefix.length : 0;
  const lineBreak = (text.includes("\r\n") ? "\r\n" : "\n") + " ".repeat(indent);
  const middle = replacement.slice(...middleOf(fresh, [0, replacement.length])).replaceAll("\n", lineBreak);
  return text.slice(0, cut) + middle + text.slice(resume);
}

interface Token {
  word: string;
  start: number;
  end: number;
}

function tokensOf(text: string, from = 0): Token[] {
  return Array.from(text.slice(from).matchAll(TOKEN), ({ 0: word, index }) => ({
    word,
    start: from + index,
    end: from + index + word.length,
  }));
}

/** What stands before a place on its line. */
function prefixAt(text: string, place: number): string {
  return text.slice(0, place).split("\n").at(-1) ?? "";
}

/** Lines that hold nothing else go whole, and leave no second blank line. */
function withoutRange(text: string, start: number, end: number): string {
  const prefix = prefixAt(text, start);
  const rest = /^[ \t*_]*(\r?\n|$)/.exec(text.slice(end))?.[0];
  if (rest === undefined || !LIST_MARKER.test(prefix.replace(/(?<=\s|^)[*_]+$/, "")))
    return text.slice(0, start) + text.slice(end).replace(/^ /, "");
  const [above, below] = [text.slice(0, start - prefix.length), text.slice(end + rest.length)];
  return above + (/\n\r?\n$/.test(above) ? below.replace(/^\r?\n/, "") : below);
}
