import { oneLine } from "../text/plain";
import { areRivals, OPPOSITES } from "./lexicon";
import { areReversed, orderingOf } from "./order";
import { differInSubject, onlyIn, overlapOf } from "./overlap";
import { read, termsOf, type Clause, type Quantity, type Sentence, type Token } from "./reading";

export interface Finding {
  /** From 0 to 1. */
  score: number;
  reason: string;
}

export interface Text {
  sentences: Sentence[];
  tokens: Token[];
}

/** Each looks at one sentence of the old memory and one of the new for one way to disagree. */
type Signal = (old: Sentence, fresh: Sentence, wholeOld: Text, wholeFresh: Text) => Finding[];

/** Capitals that name a place or a layer, and are nobody's choice. */
const COMMONPLACE = /^(CI|CD|API|UI|PR|DB|URL|ID|HTTP|SDK|CLI)s?$/;
const REJECTION =
  /^(.+?)(?: instead of| rather than|,? and not|, not|, never|(?<=\b(?:chose|picked|prefer)\b.*) over) ([^,]+)/i;
const CHOICE_MARKERS = /^(use[sd]?|using|with|on|in|via|through|by|is|are|as|to|chose|picked)$/;

/** One affirms what the other denies. */
const negation: Signal = (old, fresh, wholeOld, wholeFresh) =>
  pairsOf(old.clauses, fresh.clauses).flatMap(([a, b]) => {
    if (a.denied === b.denied || oppositesIn(a, b)) return [];
    const { shared, ofShorter, ofBoth } = overlapOf(a.tokens, b.tokens);
    if (shared < 2 && ofBoth < 1) return [];
    // ", not npm" has no verb of its own, and any mention of npm would seem to contradict it.
    const isBareContrast = (clause: Clause) => clause.denied && clause.tokens.every(({ isName }) => isName);
    if (isBareContrast(a) || isBareContrast(b)) return [];
    // A memory often denies one thing while it affirms its neighbour. The closest clause is the one that speaks.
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

/** The same is said with a word of the opposite meaning. */
const opposite: Signal = (old, fresh, wholeOld, wholeFresh) =>
  pairsOf(old.clauses, fresh.clauses).flatMap(([a, b]) => {
    const words = a.denied === b.denied ? oppositesIn(a, b) : undefined;
    if (!words) return [];
    const [restA = [], restB = []] = [a, b].map(({ tokens }) => tokens.filter((token) => !words.includes(token)));
    const { shared, ofShorter, ofBoth } = overlapOf(restA, restB);
    const score =
      shared === 0 || differInSubject(restA, restB, wholeOld.tokens, wholeFresh.tokens)
        ? 0
        : 0.1 + 0.4 * ofShorter + 0.4 * ofBoth;
    return [
      { score, reason: `on ${topicOf(restB, restA)}, one says "${words[0].text}" and the other "${words[1].text}"` },
    ];
  });

/** The same thing is given another number. */
const number: Signal = (old, fresh, wholeOld, wholeFresh) =>
  pairsOf(old.quantities, fresh.quantities).flatMap(([a, b]) => {
    const isIn = ({ value }: Quantity, { sentences }: Text) =>
      sentences.some(({ quantities }) => quantities.some((other) => other.value === value));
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

/** Another tool or convention is picked for the same job. */
const choice: Signal = (old, fresh, wholeOld, wholeFresh) => {
  const picked = ({ tokens }: Sentence, other: Text) => {
    // What the other memory mentions only after its own first sentence is mostly what it turned down.
    const theirs = (other.sentences[0]?.clauses[0]?.tokens ?? []).filter(({ denied }) => !denied);
    return onlyIn(tokens, theirs).filter(({ isName, denied, text }) => isName && !denied && !COMMONPLACE.test(text));
  };
  if (old !== wholeOld.sentences[0] || fresh !== wholeFresh.sentences[0]) return [];
  const [claimA, claimB] = [claimOf(old), claimOf(fresh)];
  const [namesA, namesB] = [picked(old, wholeFresh), picked(fresh, wholeOld)];
  const [restA, restB] = [
    claimA.filter((token) => !namesA.includes(token)),
    claimB.filter((token) => !namesB.includes(token)),
  ];
  const { shared, ofShorter, ofBoth } = overlapOf(restA, restB);
  if (differInSubject(restA, restB, wholeOld.tokens, wholeFresh.tokens)) return [];
  // With their own numbers, two names are two things that each have a setting.
  const haveNumbers = old.quantities.length > 0 && fresh.quantities.length > 0;
  const isMarked = (token: Token, claim: Token[]) =>
    claim.includes(token) && (CHOICE_MARKERS.test(token.after) || claim[0] === token);
  return pairsOf(namesA, namesB).map(([a, b]) => {
    const known =
      areRivals(a.term, b.term) && (shared > 0 || restA.length + restB.length <= 1)
        ? 0.35 + 0.35 * ofShorter + 0.25 * ofBoth + (shared === 0 ? 0.3 : 0)
        : 0;
    const framed =
      shared >= 2 && isMarked(a, claimA) && isMarked(b, claimB) ? 0.15 * ofShorter + 0.55 * ofBoth - 0.02 : 0;
    const subject = shared > 0 ? ` for ${topicOf(restB, restA)}` : "";
    return {
      score: Math.max(known, framed) * (haveNumbers ? 0.5 : 1),
      reason: `they choose differently${subject}: ${a.text} and ${b.text}`,
    };
  });
};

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

/** One takes the very thing that the other turned down, as in "cursors instead of offsets". */
const rejection: Signal = (old, fresh, wholeOld, wholeFresh) => {
  const adoptions = (chooser: Sentence, adopter: Sentence, whole: Text): Finding[] => {
    const [, taken, refused] = REJECTION.exec(chooser.text) ?? [];
    const claim = adopter.clauses[0];
    if (!taken || !refused || !claim || claim.denied || adopter !== whole.sentences[0]) return [];
    const [left = [], right = []] = [taken, refused].map((side) => read(side).flatMap(({ tokens }) => tokens));
    const [chosen, rejected] = [onlyIn(left, right).slice(-2), onlyIn(right, left).slice(0, 2)];
    const [adopted] = rejected.filter(({ term }) => termsOf(claim.tokens).has(term));
    const topic = overlapOf(onlyIn(chooser.tokens, rejected), claim.tokens).shared;
    if (!adopted || topic === 0 || chooser.clauses[0]?.denied || onlyIn(chosen, whole.tokens).length === 0) return [];
    if (adopted !== rejected[0] || REJECTION.test(adopter.text)) return [];
    return [
      { score: Math.min(0.8, 0.45 + 0.1 * topic), reason: `one turns down ${adopted.text}, and the other takes it` },
    ];
  };
  return [...adoptions(old, fresh, wholeFresh), ...adoptions(fresh, old, wholeOld)];
};

export const SIGNALS = [number, order, choice, rejection, opposite, negation];

export function pairsOf<T>(a: T[], b: T[]): [T, T][] {
  return a.flatMap((left) => b.map((right): [T, T] => [left, right]));
}

/** The first few words that both have, as the first writes them. */
export function topicOf(tokens: Token[], other: Token[], most = 4): string {
  const theirs = termsOf(other);
  return [...new Set(tokens.filter(({ term }) => theirs.has(term)).map(({ text }) => text))].slice(0, most).join(" ");
}

/** "5 attempts" and "attempted 3 times" measure one thing. "200 vertices" and "5000 polygons" do not. */
function measureAlike(a: Quantity, b: Quantity, old: Sentence, fresh: Sentence): boolean {
  if (a.counts.length > 0 && b.counts.length > 0) return a.counts.some((term) => b.counts.includes(term));
  if ([...a.counts, ...b.counts].some((term) => term.startsWith("("))) return false;
  const near = ({ position }: Quantity, { tokens }: Sentence) => tokens.slice(Math.max(0, position - 2), position + 2);
  return overlapOf(near(a, old), near(b, fresh)).shared > 0;
}

/** The sentence without its reasons and contrasts. */
function claimOf({ clauses }: Sentence): Token[] {
  return clauses.filter(({ text }, index) => index === 0 || /^which /i.test(text)).flatMap(({ tokens }) => tokens);
}

function oppositesIn(a: Clause, b: Clause): [Token, Token] | undefined {
  return pairsOf(onlyIn(a.tokens, b.tokens), onlyIn(b.tokens, a.tokens)).find(([x, y]) =>
    OPPOSITES.some(([one, other]) => (one.has(x.term) && other.has(y.term)) || (other.has(x.term) && one.has(y.term))),
  );
}

function quote({ text }: Clause): string {
  return `"${oneLine(text, 80)}"`;
}
