import { posix } from "node:path";
import { HoldfastError } from "../../base/errors";
import { lineEndOf, linesOf, withoutLineEnd } from "../../base/text/lines";
import { splitFrontMatter } from "./front-matter";
import { withLinksFromMoved, withLinksFromOrigin } from "./links";
import { pointersIn } from "./pointers";

// `slim` moves a section of a rule file into a file of its own, and leaves a pointer line. The rule file is read as if the
// section stood in place of that line. So no rule changes, and neither does the journal's record of any.

const HEADING = /^ {0,3}#{1,6}\s/;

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

/** A rule file with its moved sections back in place. */
export interface Whole {
  text: string;
  /** For each of its lines: the line of the rule file, and the place in a moved file that it really is in. */
  places: { line: number; moved?: { path: string; line: number } }[];
  included: string[];
  /** The files that it points to and that are gone, or have lost their front matter. */
  missing: string[];
}

export function withMovedSections(origin: string, text: string, read: (path: string) => string | undefined): Whole {
  const pointers = pointersIn(origin, text);
  const whole: Whole = { text, places: [], included: [], missing: [] };
  if (pointers.length === 0) return whole;
  const [lines, lineEnd] = [linesOf(text), lineEndOf(text)];
  const places: Whole["places"][] = lines.map((_, index) => [{ line: index + 1 }]);
  for (const { path, start, end, rest, isFromRoot, isAsWritten } of pointers) {
    const file = read(path) ?? "";
    const moved = readMoved(file);
    if (!moved && isAsWritten) whole.missing.push(path);
    if (!moved) continue;
    whole.included.push(path);
    // Git, or an editor, may have changed the line ends of one of the two files.
    const body = lineEndOf(file) === lineEnd ? moved.body : moved.body.replace(/\r\n?|\n/g, lineEnd);
    // The rule file may have been renamed since, or moved along with its sections.
    const from = isFromRoot ? moved.origin : posix.join(posix.dirname(origin), posix.basename(moved.origin));
    const back = withLinksFromOrigin(body, from, path);
    const last = lines[end - 1] ?? "";
    const all = back + (rest && lineEnd + lineEnd + rest) + last.slice(withoutLineEnd(last).length);
    const { length } = linesOf(back);
    lines.fill("", start, end)[start] = all;
    places.fill([], start, end)[start] = linesOf(all).map((_, offset) => ({
      line: start + 1,
      ...(offset < length && { moved: { path, line: moved.firstLine + offset } }),
    }));
  }
  return { ...whole, text: lines.join(""), places: places.flat() };
}

export function requireMoved(origin: string, missing: string[]): void {
  if (missing.length > 0)
    throw new HoldfastError(
      "invalid",
      `${origin} points to ${missing.join(", ")}, which is missing or has lost its front matter. Restore that, or remove the line.`,
    );
}
