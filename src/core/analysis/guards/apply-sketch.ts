import { diffArrays } from "diff";
import { withLineFeeds } from "../../base/text/plain";

const OMISSION = /^\W*(?:\.{3}|…)[^\n]{0,40}\b(?:existing|unchanged|rest of)\b|^\W*(?:existing|unchanged) code\b/i;
const LONGEST_DIFF_MS = 1000;

/**
 * A file as it will most likely be once a model has merged a sketch into it. The lines that both have say where the
 * others go. Old lines are dropped only where the sketch plainly replaces them, so that no guard fails by a guess.
 */
export function applySketch(before: string, sketch: string): string {
  const [old, lines] = [linesOf(before), linesOf(sketch)];
  const isSame = (a: string, b: string) => a.trim() === b.trim();
  const parts = diffArrays(old, lines, { comparator: isSame, timeout: LONGEST_DIFF_MS });
  if (!parts) return joined([...old, ...lines.filter((line) => !old.includes(line) && !OMISSION.test(line))]);

  const result: string[] = [];
  let gap = { removed: [] as string[], added: [] as string[] };
  const closeGap = (place: "start" | "inside" | "end") => {
    const { removed, added } = gap;
    const first = added.findIndex((line) => OMISSION.test(line));
    const isReplaced = first < 0 && place === "inside" && removed.length <= lines.length;
    const cut = first >= 0 ? first : place === "start" ? 0 : added.length;
    const rest = added.slice(cut).filter((line) => !OMISSION.test(line));
    for (const line of [added.slice(0, cut), isReplaced ? [] : removed, rest].flat()) result.push(line);
    gap = { removed: [], added: [] };
  };
  let hasCommon = false;
  for (const { added, removed, value } of parts) {
    if (added) gap.added = gap.added.concat(value);
    else if (removed) gap.removed = gap.removed.concat(value);
    else {
      closeGap(hasCommon ? "inside" : "start");
      hasCommon = true;
      for (const line of value) result.push(line);
    }
  }
  closeGap(hasCommon ? "end" : "start");
  return joined(result);
}

function linesOf(text: string): string[] {
  return text === "" ? [] : withLineFeeds(text).replace(/\n$/, "").split("\n");
}

function joined(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
