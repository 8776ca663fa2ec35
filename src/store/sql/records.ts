import type { ChangeHeader, Entry, Operation } from "../../core/model/changes/change";
import { foldMemory, type MemoryRecord } from "../../core/model/fold/memory-record";
import type { Supersession } from "../../core/model/fold/supersessions";
import type { Database } from "./database";
import { journalOf, OVERLAY_OF, type StoredJournal } from "./overlay";

// Records are not stored: folding one id's few operations is as quick as parsing a stored copy would be.

/** The operations on an id whose changes do not wait. */
export function readEntries(database: Database, id: string): Entry[] {
  return selectEntries(
    database,
    "operations CROSS JOIN change_files ON key = file_key WHERE target_id = ? AND NOT waiting",
    id,
  );
}

export function readOverlay(database: Database): Entry[] {
  const from = "change_files CROSS JOIN operations ON key = file_key WHERE journal IN (?, ?) ORDER BY key, position";
  return selectEntries(database, from, OVERLAY_OF.shared, OVERLAY_OF.personal);
}

function selectEntries(database: Database, from: string, ...parameters: string[]): Entry[] {
  return database
    .rows<[StoredJournal, string, number, string]>(
      `SELECT journal, header_json, position, json FROM ${from}`,
      ...parameters,
    )
    .map(([journal, header, position, json]) => ({
      journal: journalOf(journal),
      change: JSON.parse(header) as ChangeHeader,
      position,
      operation: JSON.parse(json) as Operation,
    }));
}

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
