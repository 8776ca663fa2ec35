import { cached, createCache } from "../../base/cache";
import { gistOf, splitHeading } from "../../base/text/heading";
import type { Anchor } from "../../model/anchors/anchor";
import { differInSubject, overlapOf, pairsOf, topicOf } from "./overlap";
import { read } from "./reading";
import { mayOverlap } from "./scope";
import type { Finding, Text } from "./signal";
import { signalsFor } from "./signals";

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

const texts = createCache<string, Text>(500);
const verdicts = createCache<string, { finding?: Finding }>(2000);

/** The strongest sign that two memories contradict each other. */
export function contradiction(old: Statement, fresh: Statement, ignoreCase: boolean): Finding | undefined {
  const best = strongestSignal(old.content, fresh.content);
  if (!best || best.score === 0) return best;
  const place = mayOverlap(old.anchors, fresh.anchors, ignoreCase) ? 1 : APART;
  return { ...best, score: rounded(best.score * place * (differInHeading(old, fresh) ? OTHER_TOPIC : 1)) };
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
  if (rounded(wording) < SIMILAR_THRESHOLD) return undefined;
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
  return cached(verdicts, `${old}\0${fresh}`, () => {
    const [a, b] = [textOf(old), textOf(fresh)];
    let best: Finding | undefined;
    for (const [x, y] of pairsOf(a.sentences, b.sentences))
      for (const signal of signalsFor(x, y))
        for (const finding of signal(x, y, a, b)) if (!best || finding.score > best.score) best = finding;
    return { finding: best };
  }).finding;
}

export function textOf(content: string): Text {
  return cached(texts, content, () => {
    const sentences = read(gistOf(content));
    return { sentences, tokens: sentences.flatMap(({ tokens }) => tokens) };
  });
}

export function rounded(score: number): number {
  return Math.round(Math.min(1, score) * 100) / 100;
}
