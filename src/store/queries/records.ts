import { cached } from "../../core/base/cache";
import { hashContent } from "../../core/model/memories/fields";
import type { Records } from "../../core/ports/memories";
import { LAST } from "../sql/database";
import { readAllEntries, readEntries } from "../sql/operations";
import { readRecord, readSupersessions } from "../sql/records";
import type { SqlState } from "./state";
import { named } from "../../core/model/fold/entries";

export function records(state: SqlState): Records {
  const forgotten = new WeakMap<object, Set<string>>();
  const contested = new WeakMap<object, string[]>();
  const select = (condition: string, ...parameters: string[]) =>
    state.database
      .texts(`SELECT id FROM memory_records WHERE ${condition} ORDER BY id`, ...parameters)
      .flatMap((id) => readRecord(state.database, id) ?? []);
  return {
    get: (id) => readRecord(state.database, id),
    findIds: (prefix) =>
      state.database.texts("SELECT id FROM memory_records WHERE id >= ? AND id < ? LIMIT 20", prefix, prefix + LAST),
    withContent: (content) => select("hash = unhex(?)", hashContent(content)),
    deleted: () => select("deleted"),
    history: (id) => readEntries(state.database, id),
    predecessors: (id) => readSupersessions(state.database, "new_id", id).filter((supersession) => !supersession.void),

    forgottenIds() {
      const sql = "SELECT target_id FROM operations WHERE op = 'memory.forget'";
      // The database is rebuilt when a tombstone comes or goes, which replaces this key.
      return cached(forgotten, state.relations, () => new Set(state.database.texts(sql)));
    },

    contestedIds() {
      const sql = `SELECT id FROM memory_records WHERE contested
        UNION SELECT min(id) FROM supersessions CROSS JOIN memory_records ON id = old_id
        GROUP BY hash HAVING count(DISTINCT new_id) > 1 ORDER BY 1`;
      return cached(contested, state.relations, () => state.database.texts(sql));
    },

    formerWordings() {
      const updated = state.database.texts("SELECT DISTINCT target_id FROM operations WHERE op = 'memory.update'");
      const wordings = new Map<string, string>();
      for (const [id, entries] of readAllEntries(state.database, updated)) {
        const contentsOf = (some: typeof entries) =>
          named(some, "memory.create", "memory.update").flatMap(({ operation }) => operation.set?.content ?? []);
        if (contentsOf(named(entries, "memory.update")).length > 0)
          for (const content of contentsOf(entries)) wordings.set(content, id);
      }
      return wordings;
    },

    knownAmong(candidates) {
      const sql = `SELECT json_group_array(key) FROM json_each(?) WHERE
        EXISTS (SELECT 1 FROM memory_records WHERE id = value ->> 0)
        OR EXISTS (SELECT 1 FROM memory_records WHERE hash = unhex(value ->> 1))`;
      const given = candidates.map(({ id, content }) => [id, hashContent(content)]);
      return new Set(state.database.json<number>(sql, JSON.stringify(given)));
    },
    importedRules() {
      const sql = "SELECT id, source_path FROM memory_records WHERE source_path IS NOT NULL ORDER BY id";
      return state.database.rows<[string, string]>(sql).map(([id, path]) => ({ id, path }));
    },
  };
}
