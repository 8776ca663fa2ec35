const NEGATION =
  /\b(never|not|cannot|dont|donts|avoid\w*|forbid\w*|prohibit\w*|banned|disallow\w*|discouraged|unacceptable|refrain|anti[- ]?patterns?|mistakes|bad|wrong|no-?(nos?|gos?)|none of|under no|off[- ]limits|nicht|nie|niemals|verboten|vermeide\w*)\b|n['’]ts?\b|禁止|しない|避け|不要|❌|🚫|⛔/iu;

const CONDITION = /^(when(ever)?|if|unless|before|after|while|during|until|except|in case|for)\b|\bonly\b/i;
/** The importer puts this before the rules of a file that an agent loads for a topic. */
const TOPIC = /^When relevant \(/;

/** Under such words a rule means the opposite of what it would alone. */
export function isNegated(text: string): boolean {
  return NEGATION.test(text.replace(/`[^`]*`/g, ""));
}

/** An imported rule starts with a line that holds its heading. Any other memory is all body. */
export function splitHeading(content: string): { heading: string; body: string } {
  const [line = "", heading = ""] = /^([^\n]{1,240}):\n(?=.)/.exec(content) ?? [];
  return { heading, body: content.slice(line.length) };
}

/** The headings above a rule, from the outermost, and the topic for which its file is meant. */
export function trailOf(content: string): { topic?: string; parts: string[] } {
  const all = splitHeading(content).heading.split(" › ").filter(Boolean);
  return { topic: all.find((part) => TOPIC.test(part)), parts: all.filter((part) => !TOPIC.test(part)) };
}

/**
 * A memory's text without its heading trail, for rows. A heading that negates it, is its condition or introduces it is
 * kept. `shown` is a heading that the reader can see above the row.
 */
export function gistOf(content: string, shown?: string): string {
  const { body } = splitHeading(content);
  // A decision record's first line is its title, which would run into the next.
  if (/\nSee \S+$/.test(content)) return content.replace(/^(.*[^\s.:!?])\n/, "$1.\n");
  const isBare = /^(- |1\. |```)/.test(body);
  const kept = trailOf(content).parts.filter(
    (part, place, all) =>
      isNegated(part) || (part !== shown && (CONDITION.test(part) || (isBare && place === all.length - 1))),
  );
  // Of "Manifest keys (Android only)", only the brackets are a condition.
  const shortened = kept.map((part) =>
    isBare || isNegated(part) ? part : (/\(([^()]*\bonly\b[^()]*)\)$/i.exec(part)?.[1] ?? part),
  );
  return [shortened.join(" › "), body].filter(Boolean).join(": ");
}
