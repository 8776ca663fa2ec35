import { diffArrays } from "diff";
import { Row } from "./source";

const MAX_LINES = 40;

/** The code then and now as the lines of a unified diff, without headers. Layout alone makes no difference. */
export function codeDifference(then: string[], now: string[]): string {
  const [before, after] = [then, now].map((lines) => outdented(lines).map((line) => new Row(line)));
  const parts = diffArrays(before ?? [], after ?? [], { comparator: (a, b) => a.key === b.key, maxEditLength: 1000 });
  const lines = (parts ?? []).flatMap(({ added, removed, value }) => {
    const texts = value.map((row) => `${added ? "+" : removed ? "-" : " "} ${row.text.slice(0, 200)}`.trimEnd());
    return added || removed || texts.length <= 7 ? texts : [...texts.slice(0, 3), "  …", ...texts.slice(-3)];
  });
  return [...lines.slice(0, MAX_LINES), ...(lines.length > MAX_LINES ? ["  …"] : [])].join("\n");
}

function outdented(lines: string[]): string[] {
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.length - line.trimStart().length) : least),
    Infinity,
  );
  return lines.map((line) => line.slice(indent));
}
