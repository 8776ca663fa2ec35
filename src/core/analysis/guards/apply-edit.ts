import { withLineFeeds } from "../../base/text/plain";
import type { Replacement } from "../../model/hook-events";

/** A text after some replacements. Undefined if one does not fit, in which case the agent's tool will most likely fail. */
export function applyReplacements(before: string, replacements: Replacement[]): string | undefined {
  let text = withLineFeeds(before);
  let line = 0;
  for (const { isGlobal, hunk, beforeLine, ...replacement } of replacements) {
    const [old, added] = [withLineFeeds(replacement.old), withLineFeeds(replacement.text)];
    if (beforeLine !== undefined) {
      text = text
        .split("\n")
        .toSpliced(beforeLine - 1, 0, added)
        .join("\n");
      continue;
    }
    if (!hunk && (old === "" ? text === "" : text.includes(old))) {
      text = isGlobal ? text.replaceAll(old, () => added) : text.replace(old, () => added);
      continue;
    }
    const lines = text.split("\n");
    const [oldLines = [], newLines = []] = [old, added].map((each) =>
      each === "" ? [] : each.replace(/\n$/, "").split("\n"),
    );
    const below = hunk?.below === undefined ? -1 : findLines(lines, [hunk.below], line);
    const end = lines.length - Number(lines.at(-1) === "");
    const start = oldLines.length === 0 ? end : findLines(lines, oldLines, below >= 0 ? below : hunk ? line : 0);
    if (start < 0) return undefined;
    text = [...lines.slice(0, start), ...newLines, ...lines.slice(start + oldLines.length)].join("\n");
    line = start + newLines.length;
  }
  return text;
}

/** The tools forgive indentation where there is no exact match. */
function findLines(lines: string[], wanted: string[], from: number): number {
  const find = (plain: (line: string) => string) =>
    lines.findIndex(
      (_, start) => start >= from && wanted.every((line, place) => plain(line) === plain(lines[start + place] ?? "\0")),
    );
  const exact = find((line) => line);
  return exact >= 0 ? exact : find((line) => line.trim());
}
