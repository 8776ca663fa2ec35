const NEGATION =
  /\b(never|not|cannot|dont|donts|avoid\w*|forbid\w*|prohibit\w*|banned|disallow\w*|discouraged|unacceptable|refrain|anti[- ]?patterns?|mistakes|bad|wrong|no-?(nos?|gos?)|none of|under no|off[- ]limits|nicht|nie|niemals|verboten|vermeide\w*)\b|n['’]ts?\b|禁止|しない|避け|不要|❌|🚫|⛔/iu;

/** Under such words a rule means the opposite of what it would alone. */
export function isNegated(text: string): boolean {
  return NEGATION.test(text.replace(/`[^`]*`/g, ""));
}

/** An imported rule starts with a line that holds its heading. Any other memory is all body. */
export function splitHeading(content: string): { heading: string; body: string } {
  const [line = "", heading = ""] = /^([^\n]{1,240}):\n(?=.)/.exec(content) ?? [];
  return { heading, body: content.slice(line.length) };
}

/**
 * A memory's text without its heading trail, for one-line displays. A heading that negates or introduces it is kept.
 */
export function gistOf(content: string): string {
  const { heading, body } = splitHeading(content);
  // A decision record's first line is its title, which would run into the next.
  if (/\nSee \S+$/.test(content)) return content.replace(/^(.*[^\s.:!?])\n/, "$1.\n");
  const isBare = /^(- |1\. |```)/.test(body);
  const kept = heading
    .split(" › ")
    .filter((part, place, all) => isNegated(part) || (isBare && place === all.length - 1));
  return [kept.join(" › "), body].filter(Boolean).join(": ");
}
