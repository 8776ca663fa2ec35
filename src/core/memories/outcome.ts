import type { Entry } from "../changes/change";
import type { CommitOptions, Step } from "../changes/commit";
import { HoldfastError } from "../errors";
import { foldMemory } from "../fold/memory-record";
import { rowOf } from "../fold/row";
import { LIMITS } from "../limits";
import type { Workspace } from "../workspace";
import type { Memory } from "./memory";
import { getMemory, presentFollowed } from "./present";

/** The memory after a commit or, for a dry run, as it would be. */
export function outcome(workspace: Workspace, id: string, steps: Step[], { dryRun }: CommitOptions): Memory {
  if (!dryRun) return getMemory(workspace, { id }).memory;
  const change = {
    id: workspace.newId(),
    clock: LIMITS.clock,
    time: workspace.now().toISOString(),
    ...workspace.writer(),
  };
  const planned = steps.map((step, position): Entry => ({ ...step, change, position }));
  const record = foldMemory([...workspace.store.history(id), ...planned.filter((entry) => entry.operation.id === id)]);
  const row = rowOf(record ? [record] : []);
  if (!row) throw new HoldfastError("not-found", `No memory has the id ${id}.`);
  return presentFollowed(workspace, row.memory);
}
