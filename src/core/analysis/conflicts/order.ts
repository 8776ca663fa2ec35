import { onlyIn, overlapOf } from "./overlap";
import { read, type Sentence, type Token } from "./reading";

/** Two things that a sentence puts in order: in time, in size or in preference. */
export interface Ordering {
  first: Token[];
  second: Token[];
}

/** Each pattern has the two sides as groups, and says whether the earlier or greater one is written first. */
const PATTERNS: [pattern: RegExp, inOrder: boolean][] = [
  [/^first,? (.+?)\b(?:then|afterwards)\b(.+)/i, true],
  [/^(.+?)\bfirst\b(?!-)(.+)/i, true],
  [/^(?:before|prior to) (.+?),(.+)/i, false],
  [/^(?:after|once) (.+?),(.+)/i, true],
  [/^(.+?)\b(?:before|prior to|after that|afterwards|ahead of|precedes?|then|followed by|bevor|vor|dann)\b(.+)/i, true],
  [/^(.+?)\b(?:after|only once|only when|follows|nachdem|nach)\b(.+)/i, false],
  [/^(.+?)\b(?:longer|higher|greater|larger|bigger|more) than\b(.+)/i, true],
  [/^(.+?)\b(?:shorter|lower|smaller|less) than\b(.+)/i, false],
  [
    /^(.+?)\b(?:over|overrides?|beats?|outranks?|instead of|rather than|falls? back (?:to|on)|falling back (?:to|on))\b(.+)/i,
    true,
  ],
  [/\bfrom (.+?) (?:in)?to (.+)/i, true],
  [/^(.+?)\b(?:generated|derived|built|synced|copied) from\b(.+)/i, false],
];

export function orderingOf({ text, clauses }: Sentence): Ordering | undefined {
  const claim = text.split(/,? (?:because|since|so|otherwise) /i)[0] ?? "";
  for (const [pattern, inOrder] of PATTERNS) {
    const [, left, right] = pattern.exec(claim) ?? [];
    if (!left || !right) continue;
    // A condition in front, as in "For split payments, …", belongs to neither side.
    const [a = [], b = []] = [left.replace(/^(?:for|when|if|in|on|after|during) [^,]+,/i, ""), right].map((side) =>
      read(side).flatMap(({ tokens }) => tokens),
    );
    // "Never do A before B" means that B comes first.
    const [first, second] = inOrder === !clauses[0]?.denied ? [a, b] : [b, a];
    return { first: onlyIn(first, second), second: onlyIn(second, first) };
  }
  return undefined;
}

/** Whether what one puts first the other puts second, and the other way round. What stays on its side is the subject. */
export function areReversed(a: Ordering, b: Ordering): boolean {
  return overlapOf(a.first, b.second).shared > 0 && overlapOf(a.second, b.first).shared > 0;
}
