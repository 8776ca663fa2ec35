import { foldCase } from "../../core/model/anchors/path";
import type { ModuleRecord } from "../../core/model/fold/module-record";
import type { Row } from "../../core/model/fold/row";
import { DEFAULT_PROJECT_ID, type MemoryType } from "../../core/model/memories/vocabulary";
import { selectorsOf } from "../../core/model/modules/fields";
import { CACHE_KB, type Database } from "./database";

/** Writes a memory's row and its dependent rows. `linkSuccessors` fills in `superseded_by` afterwards. */
export function writeMemoryRow(
  database: Database,
  { memory, pins, ageKey }: Row,
  hash: string,
  { document, listsKey }: { document: number; listsKey: number },
): void {
  const { id, anchors, ttl } = memory;
  const [, clock, position] = ageKey.split(" ");
  // prettier-ignore
  database.run(
    `INSERT INTO memory_items (rowid, id, project_id, for_project, type, title, content, content_hash, confidence, status,
       priority, namespace, private, created_at, updated_at, deprecated_at, last_verified, successor_record, age_clock,
       age_position, lists_key, provenance_json, anchors_json, ttl_policy_json, proposal_json)
     VALUES (?1, ?2, coalesce((SELECT id FROM projects WHERE id = ?3), '${DEFAULT_PROJECT_ID}'), ?3,
       ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    document, id, memory.project, memory.type, memory.title, memory.content, hash, memory.confidence, memory.status,
    memory.priority, memory.namespace, Number(memory.private), memory.createdAt, memory.updatedAt, memory.deprecatedAt,
    memory.lastVerified, memory.supersededBy, Number(clock), Number(position), listsKey,
    JSON.stringify(memory.provenance),
    JSON.stringify([...new Set(anchors.map((anchor) => anchor.path))]),
    ttl && JSON.stringify({ max_age_days: ttl.maxAgeDays, max_idle_days: ttl.maxIdleDays }),
    memory.proposal ? JSON.stringify(memory.proposal) : null,
  );
  const currentType = memory.status === "deprecated" ? null : letterOf(memory.type);
  anchors.forEach(({ kind, path, startLine = null, endLine = null, symbol = null }, index) => {
    const folded = foldCase(path);
    const sql = "INSERT INTO memory_anchors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    database.run(sql, id, index, kind, path, startLine, endLine, symbol, folded === path ? null : folded, currentType);
  });
  memory.tags.forEach((tag, index) => database.run("INSERT INTO memory_tags VALUES (?, ?, ?)", id, tag, index));
  for (const { kind, pattern = null } of memory.guards)
    database.run("INSERT INTO memory_guards VALUES (?, ?, ?)", id, kind, pattern);
  for (const [key, value] of Object.entries(memory.metadata)) {
    const native = typeof value === "boolean" ? Number(value) : value;
    database.run(
      "INSERT INTO memory_metadata VALUES (?, ?, ?, ?, ?)",
      id,
      key,
      typeof value,
      native,
      JSON.stringify(value),
    );
  }
  for (const { module, position } of pins) {
    database.run("INSERT INTO memory_pins VALUES (?, ?, ?)", id, module, position);
    database.run(
      "INSERT INTO module_memory_items SELECT id, ?, ? FROM context_modules WHERE id = ?",
      id,
      position,
      module,
    );
  }
}

/** A type as `memory_anchors.current_type` has it. No two types start alike. */
export function letterOf(type: MemoryType): string {
  return type.charAt(0);
}

/** Points `superseded_by` at the successor's row, for these records and for the rows that they supersede. */
export function linkSuccessors(database: Database, ids: Set<string>): void {
  database.run(
    `WITH touched (id) AS (SELECT value FROM json_each(?))
     UPDATE memory_items SET superseded_by = (
       SELECT successor.id FROM memory_records record JOIN memory_items successor ON successor.content_hash = record.content_hash
       WHERE record.id = memory_items.successor_record AND NOT record.deleted AND successor.id != memory_items.id)
     WHERE id IN (
       SELECT id FROM memory_items WHERE successor_record IN touched
       UNION SELECT id FROM memory_items WHERE id IN touched AND +successor_record IS NOT NULL)`,
    JSON.stringify([...ids]),
  );
}

export function writeModuleRow(database: Database, id: string, module?: ModuleRecord): void {
  database.run("DELETE FROM context_modules WHERE id = ?", id);
  if (!module || module.deletions.length > 0) return;
  const { fields, createdAt, updatedAt } = module;
  database.run(
    "INSERT INTO context_modules VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?)",
    ...[id, DEFAULT_PROJECT_ID, fields.name, fields.description, JSON.stringify(selectorsOf(fields)), fields.priority],
    ...[createdAt, updatedAt],
  );
  database.run(
    "INSERT INTO module_memory_items SELECT module_id, memory_id, position FROM memory_pins WHERE module_id = ?",
    id,
  );
}

/** No query here reads `access_count`. It is filled in for those who open the saved file. */
export function writeAccessCounts(database: Database, uses: [id: string, uses: number][]): void {
  database.run(
    `UPDATE memory_items SET access_count = used.value FROM json_each(?) used
     WHERE memory_items.id = used.key AND access_count != used.value`,
    JSON.stringify(Object.fromEntries(uses)),
  );
}

/** They have an entry for every row, and only queries use them. */
const QUERY_INDEXES = [
  ...["by_status", "by_type", "by_creation", "approved"].map((name) => `memory_items_${name}`),
  "memory_anchors_by_path",
];
/** Enough for the indexes that must stay, at 100,000 memories. */
const BULK_CACHE_KB = 48_000;

/**
 * Takes off the indexes that can wait, and the checks of values, which have passed the change schema. The function that
 * it returns puts them back. Building an index once is quicker than keeping it up, and packs it tighter.
 */
export function prepareForBulk(database: Database): () => void {
  const definitions = QUERY_INDEXES.flatMap((name) =>
    database.texts("SELECT sql FROM sqlite_schema WHERE name = ?", name),
  );
  for (const name of QUERY_INDEXES) database.execute(`DROP INDEX ${name}`);
  database.execute(`PRAGMA ignore_check_constraints = ON; PRAGMA cache_size = -${BULK_CACHE_KB}`);
  return () => {
    for (const sql of definitions) database.execute(sql);
    database.execute(`PRAGMA ignore_check_constraints = OFF; PRAGMA cache_size = -${CACHE_KB}`);
  };
}
