import type { JournalName } from "../../core/model/changes/change";
import { foldModule, type ModuleRecord } from "../../core/model/fold/module-record";
import { Memo } from "../../core/base/memo";
import { hashContent } from "../../core/model/memories/fields";
import type { MemoryFilter } from "../../core/model/memories/filter";
import { currentVersions } from "../../core/read/memories/lookup";
import type { MemoryType } from "../../core/model/memories/vocabulary";
import type { Problem, Store } from "../../core/ports/store";
import { AnchoredPlaces, KeyIndex, selectAnchorsUnder, selectOutlines, selectTargets } from "./anchors";
import { LAST, type Database } from "./database";
import { Documents } from "../search/documents";
import { selectProposals } from "./proposals";
import { readEntries, readRecord, readSupersessions } from "./records";
import type { Refolded } from "../fold/refold";
import { Links, plainSuccessors } from "./relations";
import { SqlSearchIndex } from "../search/search-index";
import { conditionOf, selectMemories } from "./select-memories";
import { selectWork } from "./work-rows";

/** Answers the core's questions from a database. A subclass decides what fills it. */
export abstract class SqlStore implements Store {
  revision = 0;
  /** Each database numbers its documents from the start. */
  private databaseNumber = 0;
  protected documents: Documents;
  private readonly answers = new Memo();
  /** This holds what the coming of a memory that is tied to no other cannot change. */
  private readonly lasting = new Memo();

  constructor(protected database: Database) {
    this.documents = new Documents(database);
  }

  abstract catchUp(): void;
  abstract asOf(time: Date): Store;
  abstract problems(): Problem[];

  protected replaceDatabase(database: Database): void {
    this.database.close();
    this.database = database;
    this.databaseNumber++;
    this.documents = new Documents(database);
    this.markChanged({ removedDocuments: [], onlyAdded: false });
  }

  protected markChanged({ removedDocuments, onlyAdded }: Refolded): void {
    this.revision++;
    this.documents.changed(removedDocuments);
    this.answers.clear();
    if (!onlyAdded) this.lasting.clear();
  }

  remember<T>(key: string, work: () => T): T {
    return this.answers.get(key, work);
  }

  latestClock(journals: JournalName[]): number {
    const sql = "SELECT coalesce(max(clock), 0) FROM change_files WHERE journal = ?";
    return Math.max(0, ...journals.flatMap((journal) => this.database.numbers(sql, journal)));
  }

  findIds(prefix: string) {
    return this.database.texts(
      "SELECT id FROM memory_records WHERE id >= ? AND id < ? LIMIT 20",
      prefix,
      prefix + LAST,
    );
  }

  forgottenIds() {
    const sql = "SELECT target_id FROM operations WHERE op = 'memory.forget'";
    // A tombstone that comes or goes has the database replaced.
    return this.lasting.get("forgotten", () => new Set(this.database.texts(sql)));
  }

  record(id: string) {
    return readRecord(this.database, id);
  }

  recordsWithContent(content: string) {
    return this.records("content_hash = ?", hashContent(content));
  }

  deletedRecords() {
    return this.records("deleted");
  }

  history(id: string) {
    return readEntries(this.database, id);
  }

  predecessors(id: string) {
    return readSupersessions(this.database, "new_id", id).filter((supersession) => !supersession.void);
  }

  contestedIds() {
    const sql = `SELECT id FROM memory_records WHERE contested
      UNION SELECT min(id) FROM supersessions CROSS JOIN memory_records ON id = old_id
      GROUP BY content_hash HAVING count(DISTINCT new_id) > 1 ORDER BY 1`;
    return this.lasting.get("contested", () => this.database.texts(sql));
  }

  memory(id: string) {
    const sql = `SELECT item.rowid FROM memory_records record CROSS JOIN memory_items item USING (content_hash)
      WHERE record.id = ? AND NOT deleted`;
    return (
      this.documents.kept(id) ?? this.rowsOf(this.remember(`memory ${id}`, () => this.database.numbers(sql, id)))[0]
    );
  }

  memories(rowIds: string[]) {
    return this.rowsOf(this.documentsOf(rowIds));
  }

  list(filter: MemoryFilter, limit?: number, after = LAST) {
    const [condition, parameters] = conditionOf(filter);
    // Few memories pass these, so their own indexes must be used, and not the one that gives the order.
    const age = filter.hasTimeLimit || filter.unverifiedSince ? "+age_key" : "age_key";
    const rest = `WHERE ${age} < ? AND ${condition} ORDER BY ${age} DESC LIMIT ?`;
    const found = selectMemories(this.database, rest, after, ...parameters, limit === undefined ? -1 : limit + 1);
    const memories = found.slice(0, limit);
    const last = found.length > memories.length ? memories.at(-1) : undefined;
    return { memories, next: last && this.database.texts("SELECT age_key FROM memory_items WHERE id = ?", last.id)[0] };
  }

  count(filter: MemoryFilter) {
    const [condition, parameters] = conditionOf(filter);
    return this.database.numbers(`SELECT count(*) FROM memory_items item WHERE ${condition}`, ...parameters)[0] ?? 0;
  }

  indexed(keys: string[]) {
    return this.rowsOf(this.remember("keys", () => new KeyIndex(this.database)).documentsWith(keys));
  }

  anchoredPlaces() {
    const places = this.lasting.get("places", () => new AnchoredPlaces(this.database));
    return this.remember("places", () => places.catchUp());
  }

  outlines() {
    return selectOutlines(this.database);
  }

  anchorTargets() {
    return this.remember("targets", () => selectTargets(this.database, this.databaseNumber));
  }

  anchorsUnder(prefix: string, types: MemoryType[] = []) {
    return selectAnchorsUnder(this.database, prefix, types);
  }

  linksOf(content: string) {
    return this.lasting.get("links", () => new Links(this.database)).of(content);
  }

  flaggedIds() {
    return this.database.texts("SELECT DISTINCT record_id FROM record_links WHERE kind = 'conflicts' ORDER BY 1");
  }

  index({ includeProposals = false }: MemoryFilter) {
    return this.remember(
      `index ${String(includeProposals)}`,
      () => new SqlSearchIndex(this.database, this.documents, includeProposals, (old) => this.successorsOf(old)),
    );
  }

  proposal(id: string) {
    return selectProposals(this.database, "id = ?", id)[0];
  }

  findProposalIds(prefix: string) {
    return this.database.texts("SELECT id FROM proposals WHERE id >= ? AND id < ? LIMIT 20", prefix, prefix + LAST);
  }

  waitingProposals() {
    return selectProposals(this.database, "state = 'waiting'");
  }

  countWaiting() {
    return this.database.numbers("SELECT count(*) FROM proposals WHERE state = 'waiting'")[0] ?? 0;
  }

  proposalsLike(key: string) {
    return selectProposals(this.database, "key = ? AND state != 'withdrawn'", key);
  }

  mergeProposals() {
    return selectProposals(this.database, "action = 'merge' AND state IN ('waiting', 'rejected')");
  }

  currentVersionMarks() {
    const versions = this.database.json<[string, string]>(
      `SELECT json_group_array(json_array(id, updated_at) ORDER BY age_key DESC) FROM memory_items
       WHERE status != 'deprecated' AND proposal_json IS NULL`,
    );
    return versions.map(([id, time]) => ({
      id,
      mark: id.slice(-10) + Date.parse(time).toString(36),
    }));
  }

  importedRules() {
    return this.database
      .rows<[string, string]>(
        `SELECT DISTINCT target_id, json ->> '$.origin.provenance.file' FROM operations
         WHERE op = 'memory.create' AND json ->> '$.origin.provenance.tool' IS NOT NULL ORDER BY 1`,
      )
      .map(([id, path]) => ({ id, path }));
  }

  quotes() {
    const sql = "SELECT provenance_json ->> 'quote' AS quote FROM memory_items WHERE quote IS NOT NULL";
    return new Set(this.database.texts(sql));
  }

  work(id: string) {
    return selectWork(this.database, "id = ?", id)[0];
  }

  allWork() {
    return [...this.remember("work", () => selectWork(this.database, "NOT deleted"))];
  }

  deletedWork() {
    return selectWork(this.database, "deleted");
  }

  modules() {
    const sql = "SELECT id FROM context_modules ORDER BY priority, name COLLATE NOCASE, id";
    return this.remember("modules", () => this.foldModules(sql));
  }

  deletedModules() {
    const everDeleted = this.foldModules("SELECT DISTINCT target_id FROM operations WHERE op = 'module.delete'");
    return everDeleted.filter(({ deletions }) => deletions.length > 0);
  }

  pinned(moduleId: string) {
    const rest =
      "JOIN module_memory_items pin ON pin.memory_id = item.id WHERE module_id = ? ORDER BY pin.ordering, age_key";
    return this.remember(`pinned ${moduleId}`, () => selectMemories(this.database, rest, moduleId));
  }

  private successorsOf(document: number): number[] {
    return this.lasting.get(`successors ${document}`, () => {
      const plain = plainSuccessors(this.database, document);
      if (plain) return plain;
      const successors = this.rowsOf([document]).flatMap(({ id }) => currentVersions(this, id));
      return this.documentsOf(successors.map(({ id }) => id));
    });
  }

  private documentsOf(rowIds: string[]): number[] {
    const sql = `SELECT json_group_array(item.rowid) FROM json_each(?) given
      CROSS JOIN memory_items item ON item.id = given.value`;
    return this.database.json<number>(sql, JSON.stringify(rowIds));
  }

  private rowsOf(documents: number[]) {
    return [...this.documents.memoriesOf(documents).values()];
  }

  private records(condition: string, ...parameters: string[]) {
    const ids = this.database.texts(`SELECT id FROM memory_records WHERE ${condition} ORDER BY id`, ...parameters);
    return ids.flatMap((id) => this.record(id) ?? []);
  }

  private foldModules(selectIds: string): ModuleRecord[] {
    return this.database.texts(selectIds).flatMap((id) => foldModule(this.history(id)) ?? []);
  }
}
