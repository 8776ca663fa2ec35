import { withLineFeeds } from "../../base/text/plain";
import type { Guarded } from "./guarded";
import type { Findings, Revision } from "./new-violations";
import { waiversOf } from "./scan";

export function protecting(all: Guarded[], path: string): Guarded[] {
  return all.filter((each) => each.memory.guards.some(({ kind }) => kind === "protect") && each.covered(path));
}

/**
 * The protected files among some revisions, whose `before` is the base revision's text. A waiver holds only for the
 * change that adds it, or one comment would end the protection for good.
 */
export function changedProtected(all: Guarded[], revisions: Revision[]): Omit<Findings, "unchecked"> {
  const findings: Omit<Findings, "unchecked"> = { violations: [], waivers: [] };
  for (const { path, before, after } of revisions) {
    const guarded = before === undefined ? [] : protecting(all, path);
    if (guarded.length === 0) continue;
    const [old, now] = [withLineFeeds(before ?? ""), typeof after === "string" ? withLineFeeds(after) : undefined];
    if (old === now) continue;
    const earlier = waiversOf(guarded, path, old);
    const waivers = waiversOf(guarded, path, now ?? "").filter(
      ({ memoryId, reason }) => reason && !earlier.some((each) => each.memoryId === memoryId && each.reason === reason),
    );
    const [oldLines, lines] = [old.split("\n"), now?.split("\n") ?? [""]];
    const first = lines.findIndex((text, place) => text !== oldLines[place]);
    const line = first < 0 ? lines.length : first + 1;
    const isRemoved = typeof after !== "string" && after.problem === "absent";
    findings.waivers.push(...waivers);
    for (const { memory } of guarded.filter((each) => !waivers.some(({ memoryId }) => memoryId === each.memory.id)))
      findings.violations.push({
        ...{ memoryId: memory.id, path, line, column: 1, endLine: line, endColumn: (lines[line - 1]?.length ?? 0) + 1 },
        ...{ guard: { kind: "protect" }, content: memory.content, code: "" },
        note: `This protected file is ${isRemoved ? "removed" : "changed"}.`,
      });
  }
  return findings;
}
