import { foldMemory } from "../../core/model/fold/memory-record";
import { rowOf } from "../../core/model/fold/row";
import { hashContent } from "../../core/model/memories/fields";
import type { RowWriter } from "../search/documents";
import type { Database } from "../sql/database";
import { readAllEntries } from "../sql/operations";
import { insertRecord } from "../sql/records";
import { withIndexesLast } from "../sql/rows";

const BATCH = 1000;

/**
 * The bulk path. Most ids of an import or a rebuild are memories that were created and never touched, with a text that
 * nothing else has. Each is folded once and inserted, and has nothing to replace. Returns their contents' hashes, by id.
 */
export function insertNewMemories(database: Database, rows: RowWriter, all: Set<string>): Map<string, string> {
  const ids = [...all];
  const inserted = new Map<string, string>();
  const insertAll = () => {
    for (let start = 0; start < ids.length; start += BATCH)
      insertBatch(database, rows, ids.slice(start, start + BATCH), inserted);
  };
  const isMostOfStore =
    ids.length > BATCH && ids.length > (database.numbers("SELECT count(*) FROM memory_items")[0] ?? 0);
  if (isMostOfStore) withIndexesLast(database, insertAll);
  else insertAll();
  return inserted;
}

function insertBatch(database: Database, rows: RowWriter, ids: string[], inserted: Map<string, string>): void {
  const candidates = [...readAllEntries(database, ids).values()].flatMap((entries) => {
    const record = entries.length === 1 ? foldMemory(entries) : undefined;
    return record ? { record, hash: hashContent(record.fields.content) } : [];
  });
  const sql = `WITH given (place, id, text_hash) AS MATERIALIZED (SELECT key, value ->> 0, value ->> 1 FROM json_each(?))
    SELECT json_group_array(place) FROM given WHERE
      EXISTS (SELECT 1 FROM memory_records WHERE id = given.id OR hash = unhex(text_hash))
      OR EXISTS (SELECT 1 FROM proposals WHERE id = given.id OR content_hash = text_hash)
      OR EXISTS (SELECT 1 FROM work_records WHERE id = given.id) OR EXISTS (SELECT 1 FROM context_modules WHERE id = given.id)`;
  const known = new Set(
    database.json<number>(sql, JSON.stringify(candidates.map(({ record, hash }) => [record.id, hash]))),
  );
  const hashes = new Set<string>();
  for (const [place, { record, hash }] of candidates.entries()) {
    const row = known.has(place) || hashes.has(hash) ? undefined : rowOf([record]);
    if (!row) continue;
    insertRecord(database, record, hash);
    rows.add(row, hash);
    hashes.add(hash);
    inserted.set(record.id, hash);
  }
}
