import { isNegated } from "../../base/text/heading";
import type { Block } from "./blocks";
import { EMPTY_HEADING, wordsIn } from "./prose";

/** The level of a bold or bare title. */
export const LABEL_LEVEL = 7;

export interface Heading {
  /** A paragraph that governs the headings after it stands half a level above them. */
  level: number;
  text: string;
  /** It is a condition, so no rule under it is given without it. */
  isCondition?: boolean;
  /** It is a tag, which only its closing tag ends. */
  isTag?: boolean;
}

/** The chain of headings after one more. Those of `outer` stay whatever their level. */
export function withHeading(chain: Heading[], heading: Heading, outer: Heading[]): Heading[] {
  const lastTag = chain.findLastIndex(({ isTag }) => isTag);
  const stays = (above: Heading, place: number) =>
    above.level < heading.level || place <= lastTag || outer.includes(above);
  return [...chain.filter(stays), heading];
}

/** The chain after an opening or a closing tag. */
export function withTag(chain: Heading[], { tag, text }: Block): Heading[] {
  const isCondition = /\b(if|when|unless|only)\b/i.test(text);
  if (tag === "open") return [...chain, { level: 0, text: cleanHeading(text), isTag: true, isCondition }];
  const opened = chain.findLastIndex((heading) => heading.isTag && heading.text.startsWith(cleanHeading(text)));
  return opened < 0 ? chain : chain.slice(0, opened);
}

export function cleanHeading(text: string): string {
  return text
    .replace(/❌|🚫|⛔/u, (sign) => (isNegated(text.replace(sign, "")) ? sign : "Avoid "))
    .replace(/\p{Extended_Pictographic}|\uFE0F|\u200D|\s*\{#.*\}/gu, "")
    .replace(/^\s*(\d+(\.\d+)*[.)]|\d+(\.\d+)+)\s+|[:：]\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/**
 * The last headings that say something, and every negation and condition above them. The file's title otherwise counts
 * only when there is no other.
 */
export function headingFor(chain: Heading[]): string {
  const governs = ({ text, isCondition = false }: Heading) => isCondition || isNegated(text);
  const telling = chain.filter(({ text, isCondition }) => !isCondition && !EMPTY_HEADING.test(text));
  const title = chain.find(({ isCondition, isTag }) => !isCondition && !isTag);
  const below = telling.filter((heading) => heading !== title || heading.level > 1);
  const needsTitle = below.length === 0 || (below.length === 1 && wordsIn(below[0]?.text ?? "") <= 2);
  const last = (needsTitle ? telling : below).slice(-3);
  const shown = chain.filter((heading) => governs(heading) || last.includes(heading));
  return [...new Set(shown.map(({ text }) => text))].join(" › ");
}
