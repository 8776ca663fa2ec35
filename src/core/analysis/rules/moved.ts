import { posix } from "node:path";
import { splitFrontMatter } from "./front-matter";
import { pathBetween, withLinksFromMoved, withLinksFromOrigin } from "./links";
import { isMovedPath, MOVED_ENDING } from "./moved-path";

// `slim` moves a section of a rule file into a file of its own, and leaves a pointer line. The rule file is read as if the
// section stood in place of that line. So no rule changes, and neither does the journal's record of any.

const POINTER = /\bread \[[^\]]*\]\(([^\s()]+)\)\.?\s*$/i;
const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^ {0,3}#{1,6}\s/;
const PLACES_IN_A_POINTER = 4;

/** What a moved file holds. */
export interface Moved {
  /** The rule file that it came from. */
  origin: string;
  /** The folders, files and globs to which it applies. */
  scope: string[];
  /** A copy of the headings that the section stands under. */
  headings: string[];
  /** Without the last line's end. */
  body: string;
}

export function pointerTo(origin: string, moved: string, scope: string[], itemMarker = ""): string {
  const shown = scope.slice(0, PLACES_IN_A_POINTER).map((place) => `\`${place}\``);
  const all = scope.length > shown.length ? [...shown, "related code"] : shown;
  const places = [all.slice(0, -1).join(", "), ...all.slice(-1)].filter(Boolean).join(" or ");
  return `${itemMarker}Before you work on ${places}, read [these rules](${pathBetween(origin, moved)}${posix.basename(moved)}).`;
}

/** The scope is not under `paths`, which version 0.1 would make into anchors, narrowing the rules' guards. */
export function movedText(path: string, { origin, scope, headings, body }: Moved, lineEnd: string): string {
  const header = [
    ...["---", `moved-from: ${JSON.stringify(origin)}`, `headings: ${headings.length}`, "scope:"],
    ...[...scope.map((place) => `  - ${JSON.stringify(place)}`), "---", ""],
    ...headings.flatMap((heading) => [heading, ""]),
  ];
  return [...header, withLinksFromMoved(body, origin, path), ""].join(lineEnd);
}

/** Undefined for any other text. `firstLine` is the body's, and its links are as they stand in the file. */
export function readMoved(text: string): (Moved & { firstLine: number }) | undefined {
  const { fields } = splitFrontMatter(text);
  const origin = fields["moved-from"];
  if (typeof origin !== "string") return undefined;
  const lines = linesOf(text);
  let first = lines.findIndex((line, place) => place > 0 && /^(---|\.\.\.)\s*$/.test(line)) + 1;
  const headings: string[] = [];
  for (const line of lines.slice(first)) {
    if (HEADING.test(line) && headings.length < Number(fields.headings)) headings.push(line.trim());
    else if (line.trim() !== "") break;
    first++;
  }
  const last = lines.findLastIndex((line) => line.trim() !== "");
  const body = lines.slice(first, last + 1).join("");
  const scope = [fields.scope].flat().filter((place) => typeof place === "string");
  return { origin, scope, headings, body: withoutLineEnd(body), firstLine: first + 1 };
}

/** The pointer lines of a rule file, from 1, with the path of each one's file. A second pointer to a file is plain text. */
export function pointersIn(origin: string, text: string): Map<number, string> {
  const found = new Map<number, string>();
  let fence: string | undefined;
  for (const [place, line] of text.includes(MOVED_ENDING) && !isMovedPath(origin) ? linesOf(text).entries() : []) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    const path = posix.join(posix.dirname(origin), (!fence && POINTER.exec(line)?.[1]) || "");
    if (isMovedPath(path) && ![...found.values()].includes(path)) found.set(place + 1, path);
  }
  return found;
}

/** A rule file with its moved sections back in place. */
export interface Whole {
  text: string;
  /** For each of its lines: the line of the rule file, and the place in a moved file that it really is in. */
  places: { line: number; moved?: { path: string; line: number } }[];
  included: string[];
  missing: string[];
}

export function withMovedSections(origin: string, text: string, read: (path: string) => string | undefined): Whole {
  const pointers = pointersIn(origin, text);
  const whole: Whole = { text, places: [], included: [], missing: [] };
  if (pointers.size === 0) return whole;
  const parts = linesOf(text).map((own, index) => {
    const [line, path] = [index + 1, pointers.get(index + 1)];
    const file = path === undefined ? undefined : read(path);
    const moved = file === undefined ? undefined : readMoved(file);
    if (path !== undefined && file === undefined) whole.missing.push(path);
    if (path === undefined || file === undefined || !moved) {
      whole.places.push({ line });
      return own;
    }
    whole.included.push(path);
    // Git, or an editor, may have changed the line ends of one of the two files.
    const lineEnd = lineEndOf(text);
    const body = lineEndOf(file) === lineEnd ? moved.body : moved.body.replace(/\r\n?|\n/g, lineEnd);
    const back = withLinksFromOrigin(body, origin, path) + own.slice(withoutLineEnd(own).length);
    for (const offset of linesOf(back).keys())
      whole.places.push({ line, moved: { path, line: moved.firstLine + offset } });
    return back;
  });
  return { ...whole, text: parts.join("") };
}

/** Each with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** That of the first line. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export function withoutLineEnd(text: string): string {
  return text.replace(/(?:\r\n?|\n)$/, "");
}
