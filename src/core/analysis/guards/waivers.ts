import { oneLine } from "../../base/text/plain";
import { shortId } from "../../model/memories/vocabulary";
import { commentSignsOf } from "../extraction/comment-syntax";

const MARK = "holdfast-allow";
const WAIVER = /holdfast-allow[ \t]+([\da-f]{1,32})(?!\w)(?:[ \t]*:(.*))?/gi;
const COMMENT_START = /\/\/|\/\*|#|<!--|^\s*(\*|;|%|--)|--\s*$/;
const STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const COMMENT_END = /\*\/|-->|#\}|%>/;
/** Only so much of a line is read, so that a minified file costs little. */
const MAX_CONTEXT = 500;

/** A comment that exempts its own line and the next from one memory's guards. */
export interface Waiver {
  line: number;
  /** The start of a memory's id. */
  prefix: string;
  /** Without one it waives nothing. */
  reason: string;
}

export function waiversIn(text: string): Waiver[] {
  if (!text.includes(MARK)) return [];
  return text.split("\n").flatMap((line, place) =>
    line.split(new RegExp(`(?=${MARK})`)).flatMap((part, index, parts): Waiver[] => {
      const [, prefix, rest = ""] = part.matchAll(WAIVER).next().value ?? [];
      const before = index > MAX_CONTEXT ? "" : parts.slice(0, index).join("");
      if (prefix === undefined || !endsInComment(before.slice(-MAX_CONTEXT))) return [];
      const reason = rest.split(COMMENT_END)[0]?.trim() ?? "";
      return [{ line: place + 1, prefix: prefix.toLowerCase(), reason: /[\p{L}\p{N}]/u.test(reason) ? reason : "" }];
    }),
  );
}

function endsInComment(text: string): boolean {
  const code = text.replace(STRING, '""');
  const start = code.search(COMMENT_START);
  // A quote that is still open makes the comment part of a string. A lone apostrophe may be a lifetime in Rust.
  return start >= 0 && !/["`]|'\s*$/.test(code.slice(0, start).replaceAll('""', ""));
}

/**
 * The line that waives a memory's guards, to be put above `lines[place]`. Undefined if the file can have no comments.
 */
export function waiverLine(path: string, lines: string[], place: number, id: string, reason: string) {
  const line = lines[place] ?? "";
  const above = lines.slice(0, place).findLast((each) => each.trim()) ?? "";
  const isInMarkup = /\.(jsx?|tsx)$/.test(path) && /^\s*[<{]/.test(line) && /([^=]>|\})\s*$/.test(above);
  const signs = isInMarkup ? ["{/*", "*/}"] : commentSignsOf(path);
  const text = `${MARK} ${shortId(id)}: ${oneLine(reason)
    .replace(/\*\/|--+>|\?>|\\+$|\\u/g, " ")
    .trim()}`;
  return signs && `${/^\s*/.exec(line)?.[0] ?? ""}${[signs[0], text, signs[1]].join(" ").trim()}`;
}
