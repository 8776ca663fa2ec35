import { cached, VersionedCache } from "../../core/base/cache";
import { foldModule, type ModuleRecord } from "../../core/model/fold/module-record";
import type { StoredMemory } from "../../core/model/memories/memory";
import type { Modules } from "../../core/ports/store";
import { readAllEntries } from "../sql/operations";
import { selectMemories } from "../sql/select-memories";
import type { SqlState } from "./state";

const MAX_CACHED_MODULES = 1000;

export function modules(state: SqlState): Modules {
  const live = new WeakMap<object, ModuleRecord[]>();
  const pins = new VersionedCache<string, StoredMemory[]>(MAX_CACHED_MODULES);
  const fold = (selectIds: string) =>
    [...readAllEntries(state.database, state.database.texts(selectIds)).values()].flatMap(
      (entries) => foldModule(entries) ?? [],
    );
  return {
    all() {
      const sql = "SELECT id FROM context_modules ORDER BY priority, name COLLATE NOCASE, id";
      return cached(live, state.revision, () => fold(sql));
    },

    deleted() {
      const everDeleted = fold("SELECT DISTINCT target_id FROM operations WHERE op = 'module.delete'");
      return everDeleted.filter(({ deletions }) => deletions.length > 0);
    },

    pinned(moduleId) {
      const rest =
        "JOIN module_memory_items pin ON pin.memory_id = item.id WHERE module_id = ? ORDER BY pin.ordering, age_key";
      return pins.get(state.revision, moduleId, () => selectMemories(state.database, rest, moduleId));
    },
  };
}
