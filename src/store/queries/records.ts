import { cached } from "../../core/base/cache";
import { hashContent } from "../../core/model/memories/fields";
import type { Records } from "../../core/ports/memories";
import { LAST } from "../sql/database";
import { readEntries, readRecord, readSupersessions } from "../sql/records";
import type { SqlState } from "./state";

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
    withContent: (content) => select("content_hash = ?", hashContent(content)),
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
        GROUP BY content_hash HAVING count(DISTINCT new_id) > 1 ORDER BY 1`;
      return cached(contested, state.relations, () => state.database.texts(sql));
    },

    formerWordings() {
      const sql = `SELECT json ->> '$.set.content' AS content, target_id FROM operations WHERE content IS NOT NULL AND op LIKE 'memory.%'
        AND target_id IN (SELECT target_id FROM operations WHERE op = 'memory.update' AND json ->> '$.set.content' IS NOT NULL)`;
      return new Map(state.database.rows<[string, string]>(sql));
    },
    importedRules() {
      const sql = "SELECT id, source_path FROM memory_records WHERE source_path IS NOT NULL ORDER BY id";
      return state.database.rows<[string, string]>(sql).map(([id, path]) => ({ id, path }));
    },
  };
}
