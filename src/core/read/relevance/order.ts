import { compareText } from "../../base/lists";
import type { Memory } from "../../model/memories/memory";
import { byPriority, isWarning } from "../../model/memories/vocabulary";

/** From the most specific to the least. */
export const SCOPES = ["lines", "file", "glob", "module", "project"] as const;

export type Scope = (typeof SCOPES)[number];

type Ordered = Memory & { scope: Scope };

/** The order of a file's memories. `ranks` gives each module member its module's place, and then its pin's. */
export function compareApplicable(a: Ordered, b: Ordered, ranks?: Map<string, [number, number]>): number {
  const rank = (memory: Ordered, part: 0 | 1) => ranks?.get(memory.id)?.[part] ?? 0;
  return (
    byPriority(a, b) ||
    Number(isWarning(b.type)) - Number(isWarning(a.type)) ||
    SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope) ||
    (a.scope === "module" ? rank(a, 0) - rank(b, 0) || rank(a, 1) - rank(b, 1) : 0) ||
    b.weight - a.weight ||
    compareText(a.createdAt, b.createdAt) ||
    compareText(a.id, b.id)
  );
}

/** The order of a report that covers many files, where nearness has no meaning. */
export function compareForReport(a: Memory, b: Memory): number {
  return byPriority(a, b) || compareText(a.createdAt, b.createdAt);
}
