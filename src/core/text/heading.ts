/** Under these a rule means the opposite of what it would alone. */
const NEGATIVE = /\b(never|don['’]ts?|do not|avoid|anti-?patterns?|forbidden|prohibited|bad|wrong|not)\b|禁止/i;

/** An imported rule starts with a line that holds its heading. Any other memory is all body. */
export function splitHeading(content: string): { heading: string; body: string } {
  const [line = "", heading = ""] = /^([^\n]{1,240}):\n(?=.)/.exec(content) ?? [];
  return { heading, body: content.slice(line.length) };
}

/** What a memory itself says, for where its heading would crowd that out or blur it. */
export function gistOf(content: string): string {
  const { heading, body } = splitHeading(content);
  const last = heading.split(" › ").at(-1) ?? "";
  return NEGATIVE.test(last) || /^(- |1\. |```)/.test(body) ? `${last}${last && ": "}${body}` : body;
}
