import type { Operation } from "./change";

/** An id that is forgotten counts as present, or the changes around it would wait for ever. */
export const PROVIDING = ["memory.create", "module.create", "work.create", "memory.forget", "memory.redacted"];

/** A change waits until every memory and module that it needs is provided by a change that does not wait. */
export function dependenciesOf(operations: Operation[]): { provides: Set<string>; needs: Set<string> } {
  const provides = new Set<string>();
  const needs = new Set<string>();
  for (const operation of operations) {
    // A proposal stays in Review on a branch that lacks its target, and a memory must not wait for a task's feed.
    if (/^(proposal\.|work\.(log|close))/.test(operation.op)) continue;
    const starts = PROVIDING.includes(operation.op);
    (starts ? provides : needs).add(operation.id);
    if (operation.op === "memory.supersede") needs.add(operation.by);
  }
  for (const id of provides) needs.delete(id);
  return { provides, needs };
}
