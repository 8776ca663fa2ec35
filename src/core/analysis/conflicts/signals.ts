import { oneLine } from "../../base/text/plain";
import { choice, rejection } from "./choices";
import { areReversed, orderingOf } from "./order";
import { differInSubject, hasTerm, onlyIn, overlapOf, pairsOf, topicOf } from "./overlap";
import { type Clause, type Quantity, type Sentence, termsOf } from "./reading";
import type { Signal, Text } from "./signal";

/** One affirms what the other denies. */
const negation: Signal = (old, fresh, wholeOld, wholeFresh) =>
  pairsOf(old.clauses, fresh.clauses).flatMap(([a, b]) => {
    if (a.denied === b.denied) return [];
    const { shared, ofShorter, ofBoth } = overlapOf(a.tokens, b.tokens);
    if (shared < 2 && ofBoth < 1) return [];
    // "Do it after" and "never do it before" agree.
    const [orderA, orderB] = [a, b].map(({ text }) => /\b(before|after)\b/i.exec(text)?.[0].toLowerCase());
    if (orderA && orderB && orderA !== orderB) return [];
    // ", not npm" has no verb of its own, and any mention of npm would seem to contradict it.
    const isBareContrast = (clause: Clause) => clause.denied && clause.tokens.every(({ isName }) => isName);
    if (isBareContrast(a) || isBareContrast(b)) return [];
    // A memory often denies one thing while it affirms a related one, so the most similar clause decides.
    const agrees = (clause: Clause, text: Text) =>
      text.sentences
        .flatMap(({ clauses }) => clauses)
        .some((other) => other.denied === clause.denied && overlapOf(clause.tokens, other.tokens).ofBoth >= ofBoth);
    if (agrees(a, wholeFresh) || agrees(b, wholeOld)) return [];
    // To forbid a special case is not to contradict the general rule.
    const [denial, claim] = a.denied ? [a, b] : [b, a];
    const ofDenial = shared / termsOf(denial.tokens).size;
    const deniesOtherAct =
      onlyIn(
        denial.tokens.filter(({ isFocus }) => isFocus),
        claim.tokens,
      ).length > 0;
    const differs = deniesOtherAct || differInSubject(a.tokens, b.tokens, wholeOld.tokens, wholeFresh.tokens);
    const score =
      (0.35 * ofShorter + 0.35 * ofDenial + 0.3 * ofBoth) * (shared >= 3 ? 1 : 0.85) * (differs ? 0.65 : 1) - 0.08;
    return [{ score, reason: `one says ${quote(claim)}, the other ${quote(denial)}` }];
  });

/** The same thing is given another number. */
const number: Signal = (old, fresh, wholeOld, wholeFresh) =>
  pairsOf(old.quantities, fresh.quantities).flatMap(([a, b]) => {
    const isIn = ({ value }: Quantity, { sentences }: Text) =>
      sentences.some(({ quantities }) => quantities.some((other) => isSameNumber(other.value, value)));
    if (
      !measureAlike(a, b, old, fresh) ||
      isIn(a, wholeFresh) ||
      isIn(b, wholeOld) ||
      old.clauses[0]?.denied !== fresh.clauses[0]?.denied
    )
      return [];
    // What is measured is named near the number, and not in the reasons that follow.
    const [nearA, nearB] = [old.tokens.slice(0, a.position + 5), fresh.tokens.slice(0, b.position + 5)];
    if (differInSubject(nearA, nearB, old.tokens, fresh.tokens)) return [];
    const { shared, ofShorter, ofBoth } = overlapOf(nearA, nearB);
    const before = [old.tokens[a.position - 1], fresh.tokens[b.position - 1]];
    const isVersion =
      a.after === b.after &&
      a.counts.length * b.counts.length === 0 &&
      [old, fresh].some(({ text }, side) => text.includes(`${before[side]?.text ?? ""} ${(side ? b : a).text}`));
    const version = isVersion ? before.find((token) => token?.isName) : undefined;
    const score = Math.max(version ? 0.6 : 0, shared < 2 && ofBoth < 0.6 ? 0 : 0.1 + 0.5 * ofShorter + 0.35 * ofBoth);
    return [
      {
        score,
        reason: `both set ${version ? `the ${version.text} version` : `a value for ${topicOf(nearB, nearA)}`}: ${a.text} and ${b.text}`,
      },
    ];
  });

/** The same two things are put the other way round. */
const order: Signal = (old, fresh) => {
  const { shared, ofShorter } = overlapOf(old.tokens, fresh.tokens);
  const [a, b] = shared >= 2 ? [orderingOf(old), orderingOf(fresh)] : [];
  if (!a || !b || !areReversed(a, b)) return [];
  return [
    {
      score: 0.35 + 0.55 * ofShorter,
      reason: `they put "${topicOf(a.first, b.second)}" and "${topicOf(a.second, b.first)}" in opposite orders`,
    },
  ];
};

const SIGNALS = [number, order, choice, rejection, negation];

/** Without a word in common, two sentences can only conflict by naming alternative tools. */
export function signalsFor(old: Sentence, fresh: Sentence): Signal[] {
  return old.tokens.some(({ term }) => hasTerm(fresh.tokens, term)) ? SIGNALS : [choice];
}

/** "5 attempts" and "attempted 3 times" measure one thing. "200 vertices" and "5000 polygons" do not. */
function measureAlike(a: Quantity, b: Quantity, old: Sentence, fresh: Sentence): boolean {
  if (a.counts.length > 0 && b.counts.length > 0) return a.counts.some((term) => b.counts.includes(term));
  if ([...a.counts, ...b.counts].some((term) => term.startsWith("("))) return false;
  const near = ({ position }: Quantity, { tokens }: Sentence) => tokens.slice(Math.max(0, position - 2), position + 2);
  return overlapOf(near(a, old), near(b, fresh)).shared > 0;
}

/** Version 22.4.0 is a 22. */
function isSameNumber(a: string, b: string): boolean {
  const refines = (whole: string, part: string) => /\..*\./.test(whole) && whole.startsWith(`${part}.`);
  return a === b || refines(a, b) || refines(b, a);
}

function quote({ text }: Clause): string {
  return `"${oneLine(text, 80)}"`;
}
