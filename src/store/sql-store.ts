import { rootFolderOf } from "../core/anchors/glob";
import type { JournalName, Link } from "../core/changes/change";
import { foldModule, type ModuleRecord } from "../core/fold/module-record";
import type { WorkRecord } from "../core/fold/work-record";
import { hashContent } from "../core/memories/fields";
import type { MemoryFilter } from "../core/memories/filter";
import type { MemoryOutline, Problem, Store } from "../core/store";
import type { Database } from "./database";
import { selectProposals } from "./proposals";
import { readEntries, readRecord, readSupersessions } from "./records";
import { SqlSearchIndex } from "./search-index";
import { conditionOf, selectMemories } from "./select-memories";
import { selectWork } from "./work-rows";

/** Sorts after every character, so that `prefix` to `prefix + LAST` is a range that an index can serve. */
const LAST = "\u{10FFFF}";

/** Answers the core's questions from a database. A subclass decides what fills it. */
export abstract class SqlStore implements Store {
  revision = 0;
  private knownModules?: ModuleRecord[];
  private knownWork?: WorkRecord[];
  private knownForgotten?: Set<string>;
  private readonly knownIndexes = new Map<boolean, SqlSearchIndex>();

  constructor(protected database: Database) {}

  abstract catchUp(): void;
  abstract asOf(time: Date): Store;
  abstract problems(): Problem[];

  protected markChanged(): void {
    this.revision++;
    this.knownModules = this.knownWork = this.knownForgotten = undefined;
    this.knownIndexes.clear();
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
    return (this.knownForgotten ??= new Set(
      this.database.texts("SELECT target_id FROM operations WHERE op = 'memory.forget'"),
    ));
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
    return this.database.texts(
      `SELECT id FROM memory_records WHERE contested
       UNION SELECT min(id) FROM supersessions CROSS JOIN memory_records ON id = old_id
       GROUP BY content_hash HAVING count(DISTINCT new_id) > 1 ORDER BY 1`,
    );
  }

  memory(id: string) {
    const hash = "SELECT content_hash FROM memory_records WHERE id = ? AND NOT deleted";
    return selectMemories(this.database, `WHERE content_hash = (${hash})`, id)[0];
  }

  list(filter: MemoryFilter, limit?: number, after = LAST) {
    const [condition, parameters] = conditionOf(filter);
    const rest = `WHERE age_key < ? AND ${condition} ORDER BY age_key DESC LIMIT ?`;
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
    const ids = "SELECT memory_id FROM memory_keys WHERE key IN (SELECT value FROM json_each(?))";
    return selectMemories(this.database, `WHERE id IN (${ids})`, JSON.stringify(keys));
  }

  anchoredPlaces() {
    const anchors = this.database.rows<[string, string]>(
      `SELECT DISTINCT kind, path FROM memory_anchors CROSS JOIN memory_items ON id = memory_id
       WHERE status != 'deprecated' AND NOT (kind = 'glob' AND path LIKE '!%')`,
    );
    return [...new Set(anchors.map(([kind, path]) => (kind === "glob" ? rootFolderOf(path) : path)))].filter(Boolean);
  }

  outlines() {
    const [json = "[]"] = this.database.texts(
      `SELECT json_group_array(json_object('id', id, 'type', type, 'priority', priority, 'status', status, 'anchors', json((
         SELECT json_group_array(json_object('kind', kind, 'path', path)) FROM memory_anchors WHERE memory_id = item.id
       ))) ORDER BY age_key DESC) FROM memory_items item WHERE proposal_json IS NULL`,
    );
    return JSON.parse(json) as MemoryOutline[];
  }

  anchorsUnder(prefix: string) {
    return this.database
      .rows<[string, string]>(
        `SELECT memory_id, path FROM memory_anchors CROSS JOIN memory_items ON id = memory_id
         WHERE folded_path >= ? AND folded_path < ? AND status != 'deprecated'`,
        prefix,
        prefix + LAST,
      )
      .map(([memoryId, path]) => ({ memoryId, path }));
  }

  linksOf(content: string) {
    const side = (own: string, other: string) => `
      SELECT item.id, kind, wordings FROM memory_records own CROSS JOIN record_links ON ${own} = own.id
      CROSS JOIN memory_records other ON other.id = ${other} CROSS JOIN memory_items item ON item.content_hash = other.content_hash
      WHERE own.content_hash = ?1 AND NOT own.deleted AND NOT other.deleted`;
    const sql = `${side("record_id", "other_id")} UNION ${side("other_id", "record_id")}`;
    return this.database
      .rows<[string, Link["kind"], string]>(sql, hashContent(content))
      .map(([to, kind, wordings]) => ({ to, kind, wordings }));
  }

  flaggedIds() {
    return this.database.texts("SELECT DISTINCT record_id FROM record_links WHERE kind = 'conflicts' ORDER BY 1");
  }

  index({ includeProposals = false }: MemoryFilter) {
    const index = this.knownIndexes.get(includeProposals) ?? new SqlSearchIndex(this.database, includeProposals);
    this.knownIndexes.set(includeProposals, index);
    return index;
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
    const [json = "[]"] = this.database.texts(
      `SELECT json_group_array(json_array(id, updated_at) ORDER BY age_key DESC) FROM memory_items
       WHERE status != 'deprecated' AND proposal_json IS NULL`,
    );
    return (JSON.parse(json) as [string, string][]).map(([id, time]) => ({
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
    return [...(this.knownWork ??= selectWork(this.database, "NOT deleted"))];
  }

  deletedWork() {
    return selectWork(this.database, "deleted");
  }

  modules() {
    return (this.knownModules ??= this.foldModules(
      "SELECT id FROM context_modules ORDER BY priority, name COLLATE NOCASE, id",
    ));
  }

  deletedModules() {
    const everDeleted = this.foldModules("SELECT DISTINCT target_id FROM operations WHERE op = 'module.delete'");
    return everDeleted.filter(({ deletions }) => deletions.length > 0);
  }

  pinned(moduleId: string) {
    const rest =
      "JOIN module_memory_items pin ON pin.memory_id = item.id WHERE module_id = ? ORDER BY pin.ordering, age_key";
    return selectMemories(this.database, rest, moduleId);
  }

  private records(condition: string, ...parameters: string[]) {
    const ids = this.database.texts(`SELECT id FROM memory_records WHERE ${condition} ORDER BY id`, ...parameters);
    return ids.flatMap((id) => this.record(id) ?? []);
  }

  private foldModules(selectIds: string): ModuleRecord[] {
    return this.database.texts(selectIds).flatMap((id) => foldModule(this.history(id)) ?? []);
  }
}
