import { termsOf, type Token } from "./reading";

export interface Overlap {
  shared: number;
  /** The share of the shorter side that the other has too. */
  ofShorter: number;
  /** Dice's coefficient, which both sides' extra words lower. */
  ofBoth: number;
}

export function overlapOf(a: Token[], b: Token[]): Overlap {
  const [left, right] = [termsOf(a), termsOf(b)];
  const shared = [...left].filter((term) => right.has(term)).length;
  return shared === 0
    ? { shared, ofShorter: 0, ofBoth: 0 }
    : { shared, ofShorter: shared / Math.min(left.size, right.size), ofBoth: (2 * shared) / (left.size + right.size) };
}

/** The tokens that the other side lacks. */
export function onlyIn(own: Token[], other: Token[]): Token[] {
  const theirs = termsOf(other);
  return own.filter(({ term }) => !theirs.has(term));
}

/**
 * Whether two statements have the same frame around different subjects, as "load tests" and "unit tests" do, or
 * "calls to Stripe" and "calls to PayPal". `wholeA` and `wholeB` are all that each memory says.
 */
export function differInSubject(a: Token[], b: Token[], wholeA: Token[], wholeB: Token[]): boolean {
  const [ownA, ownB] = [onlyIn(a, wholeB), onlyIn(b, wholeA)];
  const beside = (tokens: Token[], token: Token, step: number) => tokens[tokens.indexOf(token) + step];
  // With no small word between them, the first of two words describes the second.
  const described = (tokens: Token[], token: Token) => {
    const next = beside(tokens, token, 1);
    return next?.after === token.text.toLowerCase() ? next.term : undefined;
  };
  return ownA.some((x) =>
    ownB.some((y) => {
      const noun = described(a, x);
      if (noun !== undefined && noun === described(b, y)) return true;
      const sameNext = beside(a, x, 1) !== undefined && beside(a, x, 1)?.term === beside(b, y, 1)?.term;
      if (sameNext && x.isName && y.isName) return true;
      const sameSlot =
        x.after === y.after && [-1, 1].some((step) => beside(a, x, step)?.term === beside(b, y, step)?.term);
      return sameSlot && ((x.isName && y.isName) || /^(for|in|on|to|of|from)$/.test(x.after));
    }),
  );
}

export function pairsOf<T>(a: T[], b: T[]): [T, T][] {
  return a.flatMap((left) => b.map((right): [T, T] => [left, right]));
}

/** The first few words that both have, as the first writes them. */
export function topicOf(tokens: Token[], other: Token[], most = 4): string {
  const theirs = termsOf(other);
  return [...new Set(tokens.filter(({ term }) => theirs.has(term)).map(({ text }) => text))].slice(0, most).join(" ");
}
