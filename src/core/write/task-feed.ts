import type { Step } from "../model/changes/change";
import type { WorkRecord } from "../model/fold/work-record";

/** Notes in a task's feed that a memory was recorded during it, on the personal side if either is personal. */
export function recordedDuring(task: WorkRecord | undefined, { id, steps }: { id: string; steps: Step[] }): Step[] {
  const creation = steps.find(({ operation }) => operation.op === "memory.create" && operation.id === id);
  if (!task || !creation) return [];
  const journal = task.journal === "shared" ? creation.journal : "personal";
  return [{ journal, operation: { op: "work.log", id: task.id, event: "memory", memory: id } }];
}
