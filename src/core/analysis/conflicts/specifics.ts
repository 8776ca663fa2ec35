import { textOf } from "./judge";
import { onlyIn } from "./overlap";

/**
 * Whether two texts that read alike are about different things: each has a number or a name that the other lacks, or
 * they are the same but for their subject. "Invoices are kept in S3" is no copy of "Avatars are kept in S3".
 */
export function differInSpecifics(a: string, b: string): boolean {
  const [left, right] = [textOf(a), textOf(b)];
  const [numbersA = [], numbersB = []] = [left, right].map(({ sentences }) =>
    sentences.flatMap(({ quantities }) => quantities.map(({ value }) => value)),
  );
  const [ownA, ownB] = [onlyIn(left.tokens, right.tokens), onlyIn(right.tokens, left.tokens)];
  const hasOwn = (own: string[], other: string[]) => own.some((value) => !other.includes(value));
  if (hasOwn(numbersA, numbersB) && hasOwn(numbersB, numbersA)) return true;
  if (ownA.some(({ isName }) => isName) && ownB.some(({ isName }) => isName)) return true;
  const [wordsA = [], wordsB = []] = [a, b].map((text) => text.toLowerCase().split(/\s+/));
  const [subject = "", ...others] = wordsA.filter((word, index) => word !== wordsB[index]);
  const isSwap = wordsA.length === wordsB.length && others.length === 0 && !subject.endsWith(":");
  return isSwap && ownA.length > 0 && ownB.length > 0 && ownA[0] === left.tokens[0];
}
