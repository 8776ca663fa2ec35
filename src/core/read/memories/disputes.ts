import { cached } from "../../base/cache";
import { distinct } from "../../base/lists";
import { type MemoryRecord, successionsOf } from "../../model/fold/memory-record";
import type { StoredMemory } from "../../model/memories/memory";
import type { Ports } from "../../ports/workspace";

/** One memory that separate changes superseded differently, with more than one successor still current. */
export interface Dispute {
  old: MemoryRecord;
  successors: StoredMemory[];
}

const disputes = new WeakMap<object, Dispute[]>();

export function disputesIn(workspace: Ports<"fold" | "memories" | "records">): Dispute[] {
  return cached(disputes, workspace.fold.revision, () => findDisputes(workspace));
}

function findDisputes(workspace: Ports<"memories" | "records">): Dispute[] {
  const all = workspace.records.contestedIds().flatMap((id) => {
    const old = workspace.records.get(id);
    const successions = old ? workspace.records.withContent(old.fields.content).flatMap(successionsOf) : [];
    // One change may name several successors, and two teammates who import one record write that change twice.
    const saidBy = (id: string) =>
      successions
        .filter(({ change }) => change.id === id)
        .map(({ by }) => by)
        .sort()
        .join();
    if (!old || new Set(successions.map(({ change }) => saidBy(change.id))).size < 2) return [];
    const successors = distinct(
      successions.flatMap(({ by }) => workspace.memories.currentVersions(by)),
      (memory) => memory.id,
    );
    return successors.length > 1 ? [{ old, successors }] : [];
  });
  return distinct(all, ({ successors }) =>
    successors
      .map(({ id }) => id)
      .sort()
      .join(),
  );
}

export function disputedIds(workspace: Ports<"fold" | "memories" | "records">, id: string): string[] {
  const all = disputesIn(workspace);
  if (all.length === 0) return [];
  const competing = new Set<string>();
  for (const { successors } of all)
    if (successors.some((successor) => successor.id === id)) for (const other of successors) competing.add(other.id);
  competing.delete(id);
  return [...competing];
}
