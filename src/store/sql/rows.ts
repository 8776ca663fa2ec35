import { foldCase } from "../../core/model/anchors/path";
import type { ModuleRecord } from "../../core/model/fold/module-record";
import type { Row } from "../../core/model/fold/row";
import { DEFAULT_PROJECT_ID } from "../../core/model/memories/vocabulary";
import { selectorsOf } from "../../core/model/modules/fields";
import type { Database } from "./database";

/** Writes a memory's row and its dependent rows. `linkSuccessors` fills in `superseded_by` afterwards. */
export function writeMemoryRow(
  database: Database,
  { memory, pins, ageKey }: Row,
  hash: string,
  { document, facts, listsKey }: { document: number; facts: string; listsKey: number },
): void {
  const { id, anchors, ttl } = memory;
  database.run(
    `INSERT INTO memory_items (id, project_id, type, content, confidence, status, provenance_json, anchors_json,
       ttl_policy_json, content_hash, created_at, updated_at, deprecated_at, title, priority, namespace, private,
       last_verified, successor_record, age_clock, age_position, proposal_json, for_project, lists_key, rowid, facts)
     VALUES (?, coalesce((SELECT id FROM projects WHERE id = ?), '${DEFAULT_PROJECT_ID}'), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[id, memory.project, memory.type, memory.content, memory.confidence, memory.status],
    JSON.stringify(memory.provenance),
    JSON.stringify([...new Set(anchors.map((anchor) => anchor.path))]),
    ttl && JSON.stringify({ max_age_days: ttl.maxAgeDays, max_idle_days: ttl.maxIdleDays }),
    ...[hash, memory.createdAt, memory.updatedAt, memory.deprecatedAt, memory.title, memory.priority, memory.namespace],
    ...[
      Number(memory.private),
      memory.lastVerified,
      memory.supersededBy,
      ...ageKey.split(" ").slice(-3, -1).map(Number),
    ],
    memory.proposal ? JSON.stringify(memory.proposal) : null,
    memory.project,
    ...[listsKey, document, facts],
  );
  anchors.forEach(({ kind, path, startLine = null, endLine = null, symbol = null }, index) =>
    database.run(
      "INSERT INTO memory_anchors VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      id,
      index,
      kind,
      path,
      startLine,
      endLine,
      symbol,
      foldCase(path) === path ? null : foldCase(path),
    ),
  );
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
    `UPDATE memory_items SET access_count = used.value ->> 1 FROM json_each(?) used
     WHERE memory_items.id = used.value ->> 0`,
    JSON.stringify(uses),
  );
}

/** Runs many inserts with the rows' other indexes taken off. Building an index once is quicker, and packs it tighter. */
export function withIndexesLast(database: Database, insert: () => void): void {
  const indexes = database.rows<[name: string, sql: string]>(
    "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL AND tbl_name IN ('memory_items', 'memory_anchors')",
  );
  for (const [name] of indexes) database.run(`DROP INDEX ${name}`);
  insert();
  for (const [, sql] of indexes) database.run(sql);
}
