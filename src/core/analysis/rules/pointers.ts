import { posix } from "node:path";
import { linesOf } from "../../base/text/lines";
import { pathBetween } from "./links";
import { isMovedPath, MOVED_ENDING } from "./moved-path";
import { commentsIn, withoutCodeBlocks } from "./outside-code";

// The sentence that stands in a rule file where a section was. People and formatters may wrap it, add to it or reword it.

const PLACES_SHOWN = 4;
const OPENING = /Before\s+you\s+work\s+on\s+(?:`[^`]+`,?\s+(?:or\s+)?)+(?:related\s+code,\s+)?read\s+/;
const POINTER = new RegExp(String.raw`(${OPENING.source})?\[([^[\]]*)\]\(([^\s()]+)\)(\.?)`, "g");

export interface Pointer {
  /** Of the moved file. */
  path: string;
  isFromRoot: boolean;
  /** Its lines, from 0. `end` is the first that is not one of them. */
  start: number;
  end: number;
  /** What people have written on those lines, without the link. */
  rest: string;
  /** False for a link in other words, which counts only if its file has a moved section. */
  isAsWritten: boolean;
}

/** Without `origin`, the link starts at the workspace's root, so that it works for a file that is read from two folders. */
export function pointerTo(origin: string | undefined, moved: string, scope: string[], itemMarker = ""): string {
  const shown = scope.slice(0, PLACES_SHOWN).map((place) => `\`${place}\``);
  const all = scope.length > shown.length ? [...shown, "related code"] : shown;
  const places = [all.slice(0, -1).join(", "), ...all.slice(-1)].filter(Boolean).join(" or ");
  const link = origin === undefined ? `/${moved}` : pathBetween(origin, moved) + posix.basename(moved);
  return `${itemMarker}Before you work on ${places}, read [these rules](${link}).`;
}

/** In order. A file has one pointer, and so has a line: any other link is plain text. */
export function pointersIn(origin: string, text: string): Pointer[] {
  if (!text.includes(MOVED_ENDING) || isMovedPath(origin)) return [];
  const comments = commentsIn(text);
  const links = Array.from(withoutCodeBlocks(text).matchAll(POINTER)).flatMap((match): Pointer | [] => {
    const { 0: all, 1: opening, 2: label = "", 3: target = "", 4: stop = "", index } = match;
    const isFromRoot = target.startsWith("/");
    const path = posix.join(isFromRoot ? "." : posix.dirname(origin), target);
    if (!isMovedPath(path) || comments.some(([from, to]) => from < index && index < to)) return [];
    const above = linesOf(`${text.slice(0, index)} `);
    const [before, after] = [above.at(-1)?.slice(0, -1) ?? "", /.*/.exec(text.slice(index + all.length))?.[0] ?? ""];
    const rest = opening ? before + after.trimStart() : before + label + stop + after;
    const start = above.length - 1;
    return {
      ...{ path, start, end: start + linesOf(all).length, isFromRoot, isAsWritten: !!opening },
      rest: /\p{L}/u.test(rest) ? rest.trimEnd() : "",
    };
  });
  const chosen: Pointer[] = [];
  for (const link of links.sort((a, b) => Number(b.isAsWritten) - Number(a.isAsWritten)))
    if (!chosen.some(({ path, start, end }) => path === link.path || (start < link.end && link.start < end)))
      chosen.push(link);
  return chosen.sort((a, b) => a.start - b.start);
}

/** Whether a memory's text ends in a pointer. Version 0.1 imports one as a rule. */
export function isPointer(content: string): boolean {
  return OPENING.test(content) && content.endsWith(`${MOVED_ENDING}).`);
}
