import type { Anchor } from "../anchors/anchor";
import { gistOf, splitHeading } from "../text/heading";
import { differInSubject, overlapOf, pairsOf, topicOf } from "./overlap";
import { read } from "./reading";
import { mayOverlap } from "./scope";
import type { Finding, Text } from "./signal";
import { SIGNALS } from "./signals";

export const DEFAULT_THRESHOLD = 0.5;
export const LOWEST_THRESHOLD = 0.3;
const SIMILAR_THRESHOLD = 0.42;
/** Rules for different files can differ without contradicting each other. */
const APART = 0.3;

/** So can rules under different headings, which say what each is about. */
const OTHER_TOPIC = 0.6;

export interface Statement {
  content: string;
  anchors: Anchor[];
}

const texts = new Map<string, Text>();
const verdicts = new Map<string, Finding | undefined>();

/** The strongest sign that two memories contradict each other. */
export function contradiction(old: Statement, fresh: Statement, ignoreCase: boolean): Finding | undefined {
  const best = strongestSignal(old.content, fresh.content);
  return (
    best && {
      ...best,
      score: rounded(
        best.score *
          (mayOverlap(old.anchors, fresh.anchors, ignoreCase) ? 1 : APART) *
          (differInHeading(old, fresh) ? OTHER_TOPIC : 1),
      ),
    }
  );
}

/** A sign that one memory says again what another does, if it is strong enough to mention. */
export function repetition(old: Statement, fresh: Statement, ignoreCase: boolean): Finding | undefined {
  const [a, b] = [textOf(old.content), textOf(fresh.content)];
  const [claimA = [], claimB = []] = [a, b].map(({ sentences }) => sentences[0]?.tokens);
  const [whole, claims] = [overlapOf(a.tokens, b.tokens), overlapOf(claimA, claimB)];
  const values = ({ sentences }: Text) => sentences.flatMap(({ quantities }) => quantities.map(({ value }) => value));
  const sameNumber = values(a).some((value) => values(b).includes(value));
  if (whole.shared + Number(sameNumber) < 2) return undefined;
  const wording = Math.max(0.6 * whole.ofShorter + 0.4 * whole.ofBoth, 0.9 * claims.ofBoth) + (sameNumber ? 0.15 : 0);
  const isOtherwise =
    differInSubject(claimA, claimB, a.tokens, b.tokens) ||
    (!sameNumber && values(a).length > 0 && values(b).length > 0);
  const score = rounded(
    wording * (isOtherwise ? 0.7 : 1) * (mayOverlap(old.anchors, fresh.anchors, ignoreCase) ? 1 : 0.5),
  );
  return score >= SIMILAR_THRESHOLD ? { score, reason: `both speak of: ${topicOf(b.tokens, a.tokens, 8)}` } : undefined;
}

export function differInHeading(a: { content: string }, b: { content: string }): boolean {
  const [left, right] = [a, b].map(({ content }) => splitHeading(content).heading.split(" › ").at(-1));
  return !!left && !!right && left !== right;
}

/** An open conflict is judged again whenever either memory is shown, so verdicts are kept. */
function strongestSignal(old: string, fresh: string): Finding | undefined {
  const key = `${old}\0${fresh}`;
  if (verdicts.has(key)) return verdicts.get(key);
  const [a, b] = [textOf(old), textOf(fresh)];
  const [best] = pairsOf(a.sentences, b.sentences)
    .flatMap(([x, y]) => SIGNALS.flatMap((signal) => signal(x, y, a, b)))
    .sort((x, y) => y.score - x.score);
  if (verdicts.size > 2000) verdicts.clear();
  verdicts.set(key, best);
  return best;
}

export function textOf(content: string): Text {
  let text = texts.get(content);
  if (!text) {
    if (texts.size > 2000) texts.clear();
    const sentences = read(gistOf(content));
    texts.set(content, (text = { sentences, tokens: sentences.flatMap(({ tokens }) => tokens) }));
  }
  return text;
}

export function rounded(score: number): number {
  return Math.round(Math.min(1, score) * 100) / 100;
}
