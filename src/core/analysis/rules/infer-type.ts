import type { MemoryType } from "../../model/memories/vocabulary";
import { IMPERATIVE } from "./prose";

/** An imported rule's type, by the words of its heading and its text. Code in it does not count. */
export function inferType(heading: string, text: string): MemoryType {
  const prose = text.replace(/```[^]*?```|`[^`\n]*`/g, "");
  const isStyle =
    /\b(style|naming|format\w*|conventions?|syntax|comments?|(camel|snake|kebab|pascal)[-_ ]?case|indent\w*)\b|命名/i;
  if (
    /\b(gotchas?|pitfalls?|caveats?|troubleshoot\w*|known (issues|problems)|traps?|footguns?|warnings?)\b/i.test(
      heading,
    )
  )
    return "gotcha";
  if (
    /\b(never|must|always|do not|don['’]ts?|forbidden|prohibited|not allowed|required|muss|niemals|nie|immer)\b|^no |禁止|必ず|必須|必须/im.test(
      `${heading}\n${prose}`,
    )
  )
    return "constraint";
  if (/\b(beware|careful|watch out|silently|otherwise|surprising\w*|will (break|fail|hang|crash))\b|注意/i.test(prose))
    return "gotcha";
  if (
    /\b(decisions?|tech(nology|nical)? stack|technologies|entscheidung\w*)\b|決定|採用/i.test(heading) ||
    /\bwe (chose|use|decided|picked)\b/i.test(prose)
  )
    return "decision";
  if (/\b(security|constraints?|safety)\b/i.test(heading) && IMPERATIVE.test(prose)) return "constraint";
  return isStyle.test(heading) || IMPERATIVE.test(prose) || /\b(should|prefer|avoid)\b/i.test(prose)
    ? "style_rule"
    : "learning";
}
