import { successionsOf, type MemoryRecord } from "../../model/fold/memory-record";
import { distinct } from "../../base/lists";
import type { Store } from "../../ports/store";
import { currentVersions } from "./lookup";
import type { StoredMemory } from "../../model/memories/memory";

/** One memory that separate changes superseded differently, with more than one successor still current. */
export interface Dispute {
  old: MemoryRecord;
  successors: StoredMemory[];
}

export function disputesIn(store: Store): Dispute[] {
  return store.remember("disputes", () => findDisputes(store));
}

function findDisputes(store: Store): Dispute[] {
  const all = store.contestedIds().flatMap((id) => {
    const old = store.record(id);
    const successions = old ? store.recordsWithContent(old.fields.content).flatMap(successionsOf) : [];
    // One change may name several successors, and two teammates who import one record write that change twice.
    const saidBy = (id: string) =>
      successions
        .filter(({ change }) => change.id === id)
        .map(({ by }) => by)
        .sort()
        .join();
    if (!old || new Set(successions.map(({ change }) => saidBy(change.id))).size < 2) return [];
    const successors = distinct(
      successions.flatMap(({ by }) => currentVersions(store, by)),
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

export function rivalsOf(store: Store, id: string): string[] {
  const rivals = new Set<string>();
  for (const { successors } of disputesIn(store))
    if (successors.some((successor) => successor.id === id)) for (const rival of successors) rivals.add(rival.id);
  rivals.delete(id);
  return [...rivals];
}
