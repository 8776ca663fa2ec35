import type { MemoryType } from "../../model/memories/vocabulary";

const CUES: [MemoryType, RegExp][] = [
  ["constraint", /^(never|always|do not|don't|no|only)\b|\b(must|forbidden|not allowed)\b/i],
  ["decision", /\b(we (chose|use|decided|picked|went with|moved)|decided|instead of|rather than|in favou?r of)\b/i],
  ["gotcha", /\b(beware|careful|watch out|silently|breaks?|fails?|crash(es)?|hangs?|otherwise|surprising|twice)\b/i],
  ["constraint", /\b(never|always|do not|don't)\b/i],
  ["style_rule", /\b(prefer|naming|named|convention|(camel|snake|kebab|pascal)[-_ ]?case|indent)\b/i],
  ["learning", /\b(learn(ed|t)|turn(s|ed) out|we found|measured)\b/i],
];

/** The type to offer first for some text. The user can pick another. */
export function guessType(content: string): MemoryType {
  return CUES.find(([, cue]) => cue.test(content))?.[0] ?? "gotcha";
}
