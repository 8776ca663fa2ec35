import { compareText, groupBy } from "../../base/lists";
import type { ChangeHeader } from "../changes/change";
import { compareChanges } from "./order";

export interface Supersession {
  old: string;
  by: string;
  change: ChangeHeader;
  position: number;
  time: string;
  reason?: string;
  /** It would have closed a cycle, so it has no effect. */
  void: boolean;
}

/** Takes connected supersessions in fold order, and returns each one that would close a cycle. */
export function voidCycles(supersessions: Supersession[]): Set<Supersession> {
  const successors = new Map<string, string[]>();
  const leadsTo = (start: string, goal: string) => {
    const reached = new Set([start]);
    for (const id of reached) successors.get(id)?.forEach((next) => reached.add(next));
    return reached.has(goal);
  };
  const voids = withoutLooseEnds(withoutLooseEnds(supersessions, "old", "by"), "by", "old")
    .sort(compareSupersessions)
    .filter((supersession) => {
      const { old, by } = supersession;
      const closesCycle = leadsTo(by, old);
      if (!closesCycle) successors.set(old, [...(successors.get(old) ?? []), by]);
      return closesCycle;
    });
  return new Set(voids);
}

/** Removes the supersessions whose `from` nothing leads to, until none is left. That is linear, and keeps every cycle. */
function withoutLooseEnds(supersessions: Supersession[], from: "old" | "by", to: "old" | "by"): Supersession[] {
  const outgoing = groupBy(supersessions, (each) => each[from]);
  const incoming = new Map(
    Array.from(
      groupBy(supersessions, (each) => each[to]),
      ([id, all]) => [id, all.length],
    ),
  );
  const removed = new Set([...outgoing.keys()].filter((id) => !incoming.has(id)));
  for (const id of removed)
    for (const { [to]: next } of outgoing.get(id) ?? []) {
      const left = (incoming.get(next) ?? 0) - 1;
      incoming.set(next, left);
      if (left === 0) removed.add(next);
    }
  return supersessions.filter((each) => !removed.has(each[from]));
}

export function compareSupersessions(a: Supersession, b: Supersession): number {
  return compareChanges(a.change, b.change) || a.position - b.position || compareText(a.old + a.by, b.old + b.by);
}
