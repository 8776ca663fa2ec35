import { foldMemory, type MemoryRecord } from "../../core/model/fold/memory-record";
import { foldModule } from "../../core/model/fold/module-record";
import { foldProposal, type ProposalRecord } from "../../core/model/fold/proposal-record";
import { type Row, rowOf } from "../../core/model/fold/row";
import { type Supersession, voidCycles } from "../../core/model/fold/supersessions";
import { foldWork } from "../../core/model/fold/work-record";
import { hashContent } from "../../core/model/memories/fields";
import { type DocumentChanges, removeRow } from "../search/documents";
import type { RowWriter } from "../search/row-writer";
import type { Database } from "../sql/database";
import { selectProposals, writeProposal } from "../sql/proposals";
import { readEntries } from "../sql/operations";
import { insertRecord, readRecord, readSupersessions, withVoids } from "../sql/records";
import { linkSuccessors, writeModuleRow } from "../sql/rows";
import { writeWorkRecord, writeWorkRows } from "../sql/work-rows";
import { dropAnchoredPlaces } from "../sql/anchored-places";

/** A large rebuild folds the later ids twice instead of holding them all in memory. */
const RECORDS_HELD = 2000;
/** After this many, reading the relations again is quicker than finding out whether they changed. */
const MANY = 1000;

export interface Refolded extends DocumentChanges {
  /** No row went or changed, and no new one is contested, or tied to another by a supersession or a link. */
  onlyAdded: boolean;
}

/**
 * Folds some ids again, and whatever shares their content or their supersessions. Nothing else is read.
 * `inserted` are the ids for which the bulk path has given `rows` a row.
 */
export function refold(database: Database, rows: RowWriter, ids: Set<string>, inserted: string[]): Refolded {
  const held = new Map<string, MemoryRecord>();
  const linked = new Set<string>();
  const hashes = new Set<string>();
  const work: string[] = [];
  expireSourceStates(database, "id = value", ids);
  for (const id of ids) {
    const entries = readEntries(database, id);
    writeModuleRow(database, id, foldModule(entries));
    if (writeWorkRecord(database, id, foldWork(entries))) work.push(id);
    writeProposal(database, id, foldProposal(entries), hashes);
    const record = foldMemory(entries);
    if (record && held.size < RECORDS_HELD) held.set(id, record);
    const before = database.texts("DELETE FROM supersessions WHERE old_id = ? RETURNING new_id", id);
    if (before.length > 0 || record?.supersessions.length) [id, ...before].forEach((end) => linked.add(end));
    record?.supersessions.forEach((supersession) => insertSupersession(database, supersession));
    writeRecord(database, id, record, hashes);
  }
  for (const id of recomputeVoidCycles(database, linked)) writeRecord(database, id, readRecord(database, id), hashes);

  expireSourceStates(database, "hash = unhex(value)", hashes);
  expireSourceStates(database, "id = value", inserted);
  // All the old rows go first, because an id can move from one content to another.
  const removedDocuments = [...hashes].flatMap((hash) => removeRow(database, hash));
  // What a new memory supersedes has waited for it, and so is among the others.
  const members = new Set(ids);
  for (const hash of hashes) {
    const duplicates = database
      .texts("SELECT id FROM memory_records WHERE hash = unhex(?) AND NOT deleted", hash)
      .flatMap((id) => withVoids(database, held.get(id)) ?? readRecord(database, id) ?? []);
    const row = rowOf(duplicates) ?? selectProposals(database, "content_hash = ?", hash).map(rowOfProposal)[0];
    if (row) rows.add(row, hash);
    for (const duplicate of duplicates) members.add(duplicate.id);
  }
  rows.finish();
  if (removedDocuments.length > 0) dropAnchoredPlaces(database);
  linkSuccessors(database, members);
  if (work.length > 0) writeWorkRows(database, work);
  return {
    removedDocuments,
    addedFacts: rows.facts,
    onlyAdded:
      removedDocuments.length + linked.size === 0 &&
      ids.size + inserted.length < MANY &&
      !haveRelations(database, [...ids, ...inserted]),
  };
}

/** Has the rule files of some records compared with the journal again. */
function expireSourceStates(database: Database, match: string, values: Iterable<string>): void {
  if (database.numbers("SELECT 1 FROM source_states LIMIT 1").length === 0) return;
  const paths = `SELECT source_path FROM json_each(?) given CROSS JOIN memory_records record ON record.${match}`;
  database.run(`UPDATE source_states SET key = '' WHERE path IN (${paths})`, JSON.stringify([...values]));
}

function haveRelations(database: Database, ids: string[]): boolean {
  const sql = `WITH given (id) AS (SELECT value FROM json_each(?))
    SELECT 1 FROM given WHERE EXISTS (SELECT 1 FROM supersessions WHERE new_id = given.id)
      OR EXISTS (SELECT 1 FROM record_links WHERE record_id = given.id OR other_id = given.id)
      OR (SELECT contested OR deleted FROM memory_records WHERE id = given.id) LIMIT 1`;
  return database.numbers(sql, JSON.stringify(ids)).length > 0;
}

function rowOfProposal({ memory, ageKey }: ProposalRecord): Row {
  return { memory, ageKey, pins: [] };
}

/** Adds to `hashes` the content that the id had and the content that it has. */
function writeRecord(database: Database, id: string, record: MemoryRecord | undefined, hashes: Set<string>): void {
  for (const hash of database.texts("DELETE FROM memory_records WHERE id = ? RETURNING content_hash", id))
    hashes.add(hash);
  if (!record) return;
  const hash = hashContent(record.fields.content);
  hashes.add(hash);
  insertRecord(database, record, hash);
}

/** Decides anew which supersessions are void among all that connect to these ids. Returns the ids that differ. */
function recomputeVoidCycles(database: Database, ids: Set<string>): Set<string> {
  const connected = new Set(ids);
  const stored = new Map<string, Supersession[]>();
  for (const id of connected) {
    const outgoing = readSupersessions(database, "old_id", id);
    stored.set(id, outgoing);
    for (const { by } of outgoing) connected.add(by);
    for (const old of database.texts("SELECT old_id FROM supersessions WHERE new_id = ?", id)) connected.add(old);
  }
  const voids = voidCycles([...stored.values()].flat());
  const differing = new Set<string>();
  for (const [id, before] of stored) {
    if (before.every((supersession) => supersession.void === voids.has(supersession))) continue;
    differing.add(id);
    database.run("DELETE FROM supersessions WHERE old_id = ?", id);
    for (const supersession of before) insertSupersession(database, { ...supersession, void: voids.has(supersession) });
  }
  return differing;
}

function insertSupersession(database: Database, { void: isVoid, ...supersession }: Supersession): void {
  const { old, by } = supersession;
  database.run("INSERT INTO supersessions VALUES (?, ?, ?, ?)", old, by, JSON.stringify(supersession), Number(isVoid));
}
