import { oneLine } from "./plain";
import { segmentsOf } from "./segments";

/** Markdown that shows memory text as it was written: no link, image or HTML can come of it. */
export function toMarkdown(text: string): string {
  const segments = segmentsOf(text);
  return segments
    .map(({ kind, text }, index) => {
      if (kind === "block") return `\n\n${fenced(text)}\n\n`;
      // Two spans that touch would read as one run of backticks, and what they hold as Markdown.
      if (kind === "code") return `${segments[index - 1]?.kind === "code" ? " " : ""}\`${text}\``;
      // Leading spaces would start a code block, in which the escapes show.
      return escape(text).replace(/\n[ \t]*/g, "  \n");
    })
    .join("");
}

/** One line of literal text, for names, paths and authors. */
export function toInlineMarkdown(text: string, maxLength?: number): string {
  return escape(oneLine(text, maxLength));
}

/** A fence longer than any run of backticks inside, so the text cannot close it. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function escape(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
