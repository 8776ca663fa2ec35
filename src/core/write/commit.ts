import { enforceLimit, enforceSize, LIMITS } from "../base/limits";
import { validate } from "../base/validate";
import {
  type Change,
  changeSchema,
  FORMAT,
  type JournalName,
  type Operation,
  serializeChange,
  type Step,
} from "../model/changes/change";
import { refuseCredentials } from "../model/changes/credentials";
import type { CommitPorts, Ports } from "../ports/workspace";
import { refusePersonal } from "../read/work/lookup";

export interface CommitOptions {
  /** Shares text even though it looks like a credential. */
  allowSecret?: boolean;
  /** Checks everything and writes nothing. */
  dryRun?: boolean;
}

/** Writes one action: a shared change, a personal change, or one of each. Nothing is written unless both are valid. */
export function commit(workspace: CommitPorts, steps: Step[], options: CommitOptions = {}): void {
  const changes: [JournalName, Change][] = [];
  // A shared clock must not count personal changes, or its gaps would reveal them.
  for (const seen of [["shared"], ["personal", "shared"]] as const) {
    const [journal] = seen;
    const operations = steps.filter((step) => step.journal === journal).map((step) => step.operation);
    if (operations.length === 0) continue;
    if (journal === "shared" && !options.allowSecret) refuseCredentials(operations.map(withoutRemovals));
    for (const { set } of journal === "shared"
      ? operations.filter((each) => each.op === "memory.create" || each.op === "memory.update")
      : []) {
      const project = set?.project && workspace.work.get(set.project);
      if (project) refusePersonal(project);
    }
    const latest = Math.max(workspace.fold.latestClock([...seen]), ...changes.map(([, change]) => change.clock));
    changes.push([journal, buildChange(workspace, operations, latest)]);
  }
  if (options.dryRun) return;
  for (const [journal, change] of changes) workspace.journal.append(journal, change);
  workspace.fold.catchUp();
}

/** Writes as many changes as the limits need. The steps of a group stay together. */
export function commitInBatches(
  workspace: CommitPorts & Ports<"progress">,
  groups: Step[][],
  options: CommitOptions = {},
): void {
  let batch: Step[][] = [];
  let [bytes, ids] = [0, 0];
  for (const [done, group] of groups.entries()) {
    workspace.progress(options.dryRun ? "checking" : "writing", done, groups.length);
    // Nesting in the change adds indentation, so half the limit leaves room to spare.
    const size = Buffer.byteLength(serializeChange(group));
    const touched = new Set(group.map(({ operation }) => operation.id)).size;
    if (ids + touched > LIMITS.memoriesPerChange || bytes + size > LIMITS.changeBytes / 2) {
      commit(workspace, batch.flat(), options);
      [batch, bytes, ids] = [[], 0, 0];
    }
    batch.push(group);
    bytes += size;
    ids += touched;
  }
  commit(workspace, batch.flat(), options);
}

function buildChange(
  workspace: Ports<"newId" | "now" | "writer">,
  operations: Operation[],
  latestClock: number,
): Change {
  enforceLimit("This change", new Set(operations.map(({ id }) => id)).size, LIMITS.memoriesPerChange, "memories");
  const { author, source } = workspace.writer();
  // Passing the reader's own schema guarantees that what is acknowledged can be read back.
  const change = validate(changeSchema, {
    format: FORMAT,
    id: workspace.newId(),
    clock: Math.min(latestClock + 1, LIMITS.clock),
    time: workspace.now().toISOString(),
    author,
    source,
    operations,
  });
  enforceSize("This change", Buffer.byteLength(serializeChange(change)), LIMITS.changeBytes);
  return change;
}

function withoutRemovals(operation: Operation): unknown {
  return { ...operation, remove: undefined };
}
