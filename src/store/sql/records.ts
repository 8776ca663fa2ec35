import { foldMemory, isDeleted, type MemoryRecord } from "../../core/model/fold/memory-record";
import type { Supersession } from "../../core/model/fold/supersessions";
import type { Database } from "./database";
import { readEntries } from "./operations";

// Records are not stored: folding one id's few operations is as quick as parsing a stored copy would be.

export function readRecord(database: Database, id: string): MemoryRecord | undefined {
  return withVoids(database, foldMemory(readEntries(database, id)));
}

/** Whether a supersession is void depends on other ids, so that part of a record is stored. */
export function withVoids(database: Database, record?: MemoryRecord): MemoryRecord | undefined {
  if (!record?.supersessions.length) return record;
  return { ...record, supersessions: readSupersessions(database, "old_id", record.id) };
}

export function readSupersessions(database: Database, end: "old_id" | "new_id", id: string): Supersession[] {
  return database
    .rows<[string, number]>(`SELECT json, void FROM supersessions WHERE ${end} = ? ORDER BY rowid`, id)
    .map(([json, isVoid]) => ({ ...(JSON.parse(json) as Supersession), void: isVoid === 1 }));
}

export function insertRecord(database: Database, record: MemoryRecord, hash: string): void {
  const { id, concurrentEdits, supersessions, provenance } = record;
  const { file = null, tool } = provenance;
  database.run(
    "INSERT INTO memory_records VALUES (?, unhex(?), ?, ?, ?, ?, ?)",
    id,
    hash,
    Number(isDeleted(record)),
    Number(concurrentEdits.length > 0 || supersessions.some((supersession) => supersession.void)),
    tool === undefined ? null : file,
    tool ?? null,
    Number(record.journal === "personal"),
  );
  for (const { to, kind, wordings = "" } of record.links)
    database.run("INSERT INTO record_links VALUES (?, ?, ?, ?)", id, to, kind, wordings);
}
