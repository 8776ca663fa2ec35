import * as z from "zod";
import { parseJson } from "../../model/changes/read";
import {
  asSentence,
  CHOICE,
  type FoundMemory,
  isProse,
  LONGEST_FIND,
  REASON,
  RULE,
  sentencesOf,
  typeOf,
} from "./passages";

const LESSON =
  /\b(?:turns out|turned out|root cause (?:is|was)|(?:we|I) (?:learned|learnt|found out|discovered) that)\b/i;
const ASKED_TO_KEEP =
  /^(?:please )?(?:remember(?: that|:|,)|from now on,?|going forward,?|(?:important|gotcha|warning|rule|decision):)\s+/i;
/** Doubts, the speaker's own plans and what holds only for now. */
const PASSING =
  /\?$|\b(maybe|perhaps|probably|might|I think|I guess|not sure|let me|I['’]ll|I will|I (?:do not|don['’]t|can['’]t|cannot|never)|for now|right now|today|yet|this time|worry|sorry|thanks|never mind|(?:don['’]t|do not) (?:know|think|have|need|see))\b/i;
/** It refers to an earlier sentence, and makes no sense alone. */
const DEPENDENT =
  /^(it|this|that|they|these|those|he|she)\b|\b(?:do|use|with|change|touch) (?:it|that|this|them)(?:[,.]| because)/i;
const LEAD_IN = /^(?:(?:ok(?:ay)?|so|right|yes|no|well|also|and|but|note|ah|oh|got it|understood)[,:.!]? )+/i;
const SPEAKER =
  /^\s*(?:\[[^\]]{1,30}\]\s*)?(?:[#>*-]+\s*)?(?:\**(?!(?:important|gotcha|warning|rule|decision|remember)\b)[\p{L}][\p{L} .-]{0,19}(?::\**|\**:)\s)?/iu;

const partSchema = z.object({ type: z.literal("text"), text: z.string() });
const messageSchema = z.object({
  role: z.string().optional(),
  content: z.union([z.string(), z.array(z.unknown())]).optional(),
  text: z.string().optional(),
});
const wrapperSchema = z.object({ message: z.unknown().optional(), messages: z.array(z.unknown()).optional() });

export interface Utterance {
  text: string;
  line: number;
}

/** What people and models said in a transcript of plain text, Markdown, JSON or JSONL, without code or tools' output. */
export function readTranscript(text: string): Utterance[] {
  const whole = parseJson(text);
  if (typeof whole === "object")
    return textsOf(whole).flatMap((each) => paragraphsOf(each).map((said) => ({ ...said, line: 1 })));
  const lines = text.split(/\r\n?|\n/);
  const values = lines.map((line) => (line.trimStart().startsWith("{") ? parseJson(line) : undefined));
  if (values.filter(Boolean).length * 2 <= lines.filter((line) => line.trim()).length) return paragraphsOf(text);
  return values.flatMap((value, index) =>
    textsOf(value)
      .flatMap(paragraphsOf)
      .map((said) => ({ ...said, line: index + 1 })),
  );
}

/** The sentences that state a decision, a rule with its reason, or a lesson. They are anchored to the files that they name. */
export function findInConversation(
  said: Utterance[],
  source: Omit<FoundMemory["source"], "quote">,
  isThere: (path: string) => boolean,
): FoundMemory[] {
  return said.flatMap(({ text, line }) =>
    sentencesOf(text).flatMap((quote): FoundMemory[] => {
      const sentence = quote.replace(LEAD_IN, "");
      const isKept = ASKED_TO_KEEP.test(sentence) || CHOICE.test(sentence) || LESSON.test(sentence);
      const plain = sentence.replace(ASKED_TO_KEEP, "").replace(/^(?:it )?turn(?:s|ed) out,? (?:that )?/i, "");
      if (
        !(isKept || (RULE.test(sentence) && REASON.test(sentence))) ||
        PASSING.test(sentence) ||
        DEPENDENT.test(plain)
      )
        return [];
      if (!isProse(plain, 5) || plain.length > LONGEST_FIND) return [];
      const content = asSentence(plain);
      const where = { ...source, ...(source.file !== undefined && { line }), quote };
      return [{ type: typeOf(content), content, anchors: pathsIn(quote, isThere), source: where }];
    }),
  );
}

export function pathsIn(text: string, isThere: (path: string) => boolean): string[] {
  const paths = (text.match(/[\w@.-]*\w[./][\w@./-]*/g) ?? []).map((path) => path.replace(/\.+$/, ""));
  return [...new Set(paths)].filter((path) => /[./]/.test(path) && isThere(path)).map((path) => `./${path}`);
}

function textsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => (Array.isArray(each) ? [] : textsOf(each)));
  const { message, messages } = wrapperSchema.safeParse(value).data ?? {};
  return (messages ?? [message ?? value]).flatMap((each) => {
    if (typeof each === "string") return [each];
    const { role = "user", content, text } = messageSchema.safeParse(each).data ?? {};
    if (/system|tool|function|developer/i.test(role)) return [];
    return Array.isArray(content)
      ? content.flatMap((part) => partSchema.safeParse(part).data?.text ?? [])
      : (content ?? text ?? []);
  });
}

/** A line that goes on in lower case continues the one above, as wrapped text does. */
function paragraphsOf(text: string): Utterance[] {
  const paragraphs: Utterance[] = [];
  let [isInCode, open] = [false, undefined as Utterance | undefined];
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const isFence = /^\s*(```|~~~)/.test(raw);
    if (isFence) isInCode = !isInCode;
    const plain = isInCode || isFence ? "" : raw.slice(0, 10_000).replace(SPEAKER, "").replaceAll("**", "").trim();
    if (plain === "") open = undefined;
    else if (open && open.text.length < 2000 && plain === raw.trim() && !/[.!?:]$/.test(open.text))
      open.text += ` ${plain}`;
    else paragraphs.push((open = { text: plain, line: index + 1 }));
  });
  return paragraphs;
}
