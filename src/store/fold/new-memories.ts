import { groupBy } from "../../core/base/lists";
import type { Entry, Operation } from "../../core/model/changes/change";
import { foldMemory } from "../../core/model/fold/memory-record";
import { rowOf } from "../../core/model/fold/row";
import { hashContent } from "../../core/model/memories/fields";
import type { RowWriter } from "../search/row-writer";
import type { Database } from "../sql/database";
import { insertRecord } from "../sql/records";

const KNOWN_IDS = `SELECT json_group_array(value) FROM json_each(?)
  WHERE EXISTS (SELECT 1 FROM operations WHERE target_id = value)`;
const KNOWN_HASHES = `SELECT json_group_array(value) FROM json_each(?)
  WHERE EXISTS (SELECT 1 FROM memory_records WHERE hash = unhex(value))
    OR EXISTS (SELECT 1 FROM proposals WHERE content_hash = value)`;

/**
 * The bulk path. Most operations of an import or a rebuild create a memory with an id and a text that nothing else has.
 * Each of those is folded as it arrives and inserted, and has nothing to replace. `entries` are not in the database yet,
 * and the ids in `touched` are left to the usual path. Returns the operations that were inserted, each with the key
 * of its row's lists.
 */
export function insertNewMemories(
  database: Database,
  rows: RowWriter,
  entries: Entry[],
  touched: ReadonlySet<string>,
): Map<Operation, number> {
  const candidates: { entry: Entry; hash: string; anchors: number }[] = [];
  for (const [id, [entry, another]] of groupBy(entries, ({ operation }) => operation.id))
    if (entry?.operation.op === "memory.create" && !another && !touched.has(id))
      candidates.push({
        entry,
        hash: hashContent(entry.operation.set.content),
        anchors: entry.operation.add?.anchors?.length ?? 0,
      });
  const known = (sql: string, values: string[]) =>
    new Set(values.length > 0 ? database.json<string>(sql, JSON.stringify(values)) : []);
  const ids = known(
    KNOWN_IDS,
    candidates.map(({ entry }) => entry.operation.id),
  );
  const hashes = known(
    KNOWN_HASHES,
    candidates.map(({ hash }) => hash),
  );

  const inserted = new Map<Operation, number>();
  for (const { entry, hash, anchors } of candidates) {
    const record = ids.has(entry.operation.id) || hashes.has(hash) ? undefined : foldMemory([entry]);
    const row = record && rowOf([record]);
    if (!record || row?.memory.anchors.length !== anchors) continue;
    insertRecord(database, record, hash);
    hashes.add(hash);
    inserted.set(entry.operation, rows.add(row, hash));
  }
  return inserted;
}
