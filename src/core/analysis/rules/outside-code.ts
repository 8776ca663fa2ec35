import { cached, createCache } from "../../base/cache";
import { linesOf } from "../../base/text/lines";
import { markdownIt } from "../../base/text/parsers";

const CODE_SPAN = /(`+)[^`\n](?:[^\n]*?[^`\n])?\1(?!`)/;
const SPAN_OR_COMMENT = new RegExp(String.raw`${CODE_SPAN.source}|<!--[^]*?-->`, "g");

const known = createCache<string, string>(20);

/** Markdown with spaces in place of its blocks of code, so that the rest keeps its offsets. */
export function withoutCodeBlocks(text: string): string {
  return cached(known, text, () => {
    const lines = linesOf(text);
    for (const { type, map } of new (markdownIt())({ html: true }).parse(text, {}))
      if (map && (type === "fence" || type === "code_block"))
        lines.splice(map[0], map[1] - map[0], ...lines.slice(...map).map(blanked));
    return lines.join("");
  });
}

/** The same, without the code in its sentences too. */
export function withoutCode(text: string): string {
  return withoutCodeBlocks(text).replace(new RegExp(CODE_SPAN, "g"), blanked);
}

/** Where its HTML comments start and end. */
export function commentsIn(text: string): [start: number, end: number][] {
  return Array.from(withoutCodeBlocks(text).matchAll(SPAN_OR_COMMENT))
    .filter(([, ticks]) => !ticks)
    .map(({ 0: comment, index }) => [index, index + comment.length]);
}

export function withoutComments(text: string): string {
  return commentsIn(text).reduceRight((rest, [start, end]) => rest.slice(0, start) + rest.slice(end), text);
}

function blanked(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}
