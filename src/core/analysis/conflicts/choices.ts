import { areAlternatives } from "./lexicon";
import { differInSubject, onlyIn, overlapOf, pairsOf, topicOf } from "./overlap";
import { read, type Sentence, termsOf, type Token } from "./reading";
import type { Finding, Signal, Text } from "./signal";

/** Capitals that name a place or a layer, and are nobody's choice. */
const COMMONPLACE = /^(CI|CD|API|UI|PR|DB|URL|ID|HTTP|SDK|CLI)s?$/;
const REJECTION =
  /^(.+?)(?: instead of| rather than|,? and not|, not|, never|(?<=\b(?:chose|picked|prefer)\b.*) over) ([^,]+)/i;
/** It rules out most sentences, on which the pattern above is slow to fail. */
const MAY_REJECT = / instead of| rather than| and not|, not|, never|\b(?:chose|picked|prefer)\b/i;
const CHOICE_MARKERS = /^(use[sd]?|using|with|on|in|via|through|over|by|is|are|as|to|chose|picked)$/;

/** Another tool or convention is picked for the same job. */
export const choice: Signal = (old, fresh, wholeOld, wholeFresh) => {
  if (old !== wholeOld.sentences[0] || fresh !== wholeFresh.sentences[0]) return [];
  if (![old, fresh].every(({ tokens }) => tokens.some(({ isName }) => isName))) return [];
  // A "which" clause may name the job or only praise the tool, so the sentences are tried with and without it.
  return [false, true].flatMap((withAsides) => {
    const [claimA, claimB] = [claimOf(old, withAsides), claimOf(fresh, withAsides)];
    const [namesA, namesB] = [picksIn(claimA, claimB), picksIn(claimB, claimA)];
    const [restA, restB] = [
      claimA.filter((token) => !namesA.includes(token)),
      claimB.filter((token) => !namesB.includes(token)),
    ];
    if (differInSubject(restA, restB, wholeOld.tokens, wholeFresh.tokens)) return [];
    const { shared, ofShorter, ofBoth } = overlapOf(restA, restB);
    // With their own numbers, two names are two things that each have a setting.
    const haveNumbers = old.quantities.length > 0 && fresh.quantities.length > 0;
    const isMarked = ({ after }: Token) => CHOICE_MARKERS.test(after);
    return pairsOf(namesA, namesB).map(([a, b]) => {
      const isBare = restA.length + restB.length <= 1;
      const known = areAlternatives(a.term, b.term)
        ? isBare
          ? 0.65
          : shared > 0
            ? 0.35 + 0.35 * ofShorter + 0.25 * ofBoth
            : 0
        : 0;
      // A memory names what it turned down in its reasons, so taking that up again is a sign of its own.
      const wasNamed = termsOf(wholeOld.tokens).has(b.term) || termsOf(wholeFresh.tokens).has(a.term);
      const framed =
        shared >= 2 && isMarked(a) && isMarked(b) ? 0.1 + 0.3 * ofShorter + 0.4 * ofBoth + (wasNamed ? 0.1 : 0) : 0;
      const subject = shared > 0 ? ` for ${topicOf(restB, restA)}` : "";
      return {
        score: Math.max(known, framed) * (haveNumbers ? 0.5 : 1),
        reason: `they choose differently${subject}: ${a.text} and ${b.text}`,
      };
    });
  });
};

/** One takes the very thing that the other turned down, as in "cursors instead of offsets". */
export const rejection: Signal = (old, fresh, wholeOld, wholeFresh) => {
  const adoptions = (chooser: Sentence, adopter: Sentence, whole: Text): Finding[] => {
    const claim = adopter.clauses[0];
    if (!claim || claim.denied || adopter !== whole.sentences[0] || !MAY_REJECT.test(chooser.text)) return [];
    const [, taken, refused] = REJECTION.exec(chooser.text) ?? [];
    if (!taken || !refused) return [];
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

/** The sentence without its reasons and contrasts. */
function claimOf({ clauses }: Sentence, withAsides: boolean): Token[] {
  return clauses
    .filter(({ text }, index) => index === 0 || (withAsides && /^which /i.test(text)))
    .flatMap(({ tokens }) => tokens);
}

/** The names that one claim affirms and the other does not. */
function picksIn(claim: Token[], other: Token[]): Token[] {
  const affirmed = other.filter(({ denied }) => !denied);
  return onlyIn(claim, affirmed).filter(({ isName, denied, text }) => isName && !denied && !COMMONPLACE.test(text));
}
