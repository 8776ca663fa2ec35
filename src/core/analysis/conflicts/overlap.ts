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
  let shared = 0;
  for (const term of left) if (right.has(term)) shared++;
  return shared === 0
    ? { shared, ofShorter: 0, ofBoth: 0 }
    : { shared, ofShorter: shared / Math.min(left.size, right.size), ofBoth: (2 * shared) / (left.size + right.size) };
}

export function hasTerm(tokens: Token[], term: string): boolean {
  return tokens.some((token) => token.term === term);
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
  const frames = (own: Token[], tokens: Token[]) =>
    own.map((token) => {
      const place = tokens.indexOf(token);
      const next = tokens[place + 1];
      // With no small word between them, the first of two words describes the second.
      const noun = next?.after === token.text.toLowerCase() ? next.term : undefined;
      return { isName: token.isName, after: token.after, previous: tokens[place - 1]?.term, next: next?.term, noun };
    });
  const [framesA, framesB] = [frames(ownA, a), frames(ownB, b)];
  return framesA.some((x) =>
    framesB.some((y) => {
      if (x.noun !== undefined && x.noun === y.noun) return true;
      if (x.next !== undefined && x.next === y.next && x.isName && y.isName) return true;
      const sameSlot = x.after === y.after && (x.previous === y.previous || x.next === y.next);
      return sameSlot && ((x.isName && y.isName) || /^(for|in|on|to|of|from)$/.test(x.after));
    }),
  );
}

export function pairsOf<T>(a: T[], b: T[]): [T, T][] {
  const pairs: [T, T][] = [];
  for (const left of a) for (const right of b) pairs.push([left, right]);
  return pairs;
}

/** The first few words that both have, as the first writes them. */
export function topicOf(tokens: Token[], other: Token[], most = 4): string {
  const theirs = termsOf(other);
  return [...new Set(tokens.filter(({ term }) => theirs.has(term)).map(({ text }) => text))].slice(0, most).join(" ");
}
