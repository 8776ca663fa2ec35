import { compareText } from "../../core/base/lists";
import { defined } from "../../core/base/objects";
import { placeOf } from "../../core/model/anchors/anchor";
import { foldCase } from "../../core/model/anchors/path";
import type { MemoryFilter } from "../../core/model/memories/filter";
import type { StoredMemory } from "../../core/model/memories/memory";
import { BANDS } from "../../core/model/memories/status";
import { namespaceOf } from "../../core/model/memories/vocabulary";
import type { Database, SqlValue } from "./database";

/** One JSON value a row crosses from WebAssembly far quicker than twenty columns do. */
const MEMORY_JSON = `concat_ws(',',
  '[' || json_array(item.id, type, title, content, status, confidence, priority, superseded_by, namespace, for_project,
    private, created_at, updated_at, deprecated_at, last_verified, age_key),
  (SELECT json FROM memory_lists WHERE key = lists_key), provenance_json, coalesce(ttl_policy_json, 'null'), coalesce(proposal_json, 'null') || ']')`;

type Columns<Names extends (keyof StoredMemory)[]> = { [Place in keyof Names]: StoredMemory[Names[Place]] };
type Selected = [
  [
    ...Columns<["id", "type", "title", "content", "status", "confidence", "priority", "supersededBy"]>,
    ...Columns<["namespace", "project"]>,
    isPrivate: number,
    ...Columns<["createdAt", "updatedAt", "deprecatedAt", "lastVerified", "ageKey"]>,
  ],
  Columns<["anchors", "tags", "metadata", "guards"]>,
  StoredMemory["provenance"],
  { max_age_days?: number; max_idle_days?: number } | null,
  StoredMemory["proposal"] | null,
];

export function listsOf({ anchors, tags, metadata, guards }: StoredMemory): string {
  const known = anchors.map((anchor) => Object.assign(placeOf(anchor), { snapshot: anchor.snapshot }));
  return JSON.stringify([
    known,
    tags,
    Object.fromEntries(Object.entries(metadata).sort(([a], [b]) => compareText(a, b))),
    guards,
  ]);
}

/** `rest` follows `FROM memory_items item`. */
export function selectMemories(database: Database, rest: string, ...parameters: SqlValue[]): StoredMemory[] {
  return database
    .texts(`SELECT ${MEMORY_JSON} FROM memory_items item ${rest}`, ...parameters)
    .map((json) => memoryOf(JSON.parse(json) as Selected));
}

export function selectDocuments(database: Database, documents: readonly number[]): [number, StoredMemory][] {
  const sql = `SELECT '[' || group_concat('[' || document || ',' || ${MEMORY_JSON} || ']') || ']'
    FROM (SELECT value AS document FROM json_each(?)) CROSS JOIN memory_items item ON item.rowid = document`;
  return database
    .json<[number, Selected]>(sql, JSON.stringify(documents))
    .map(([document, selected]) => [document, memoryOf(selected)]);
}

function memoryOf([columns, [anchors, tags, metadata, guards], provenance, limits, proposal]: Selected): StoredMemory {
  const [id, type, title, content, status, confidence, priority, supersededBy, namespace, project, ...rest] = columns;
  const [isPrivate, createdAt, updatedAt, deprecatedAt, lastVerified, ageKey] = rest;
  const ttl = limits && defined({ maxAgeDays: limits.max_age_days, maxIdleDays: limits.max_idle_days });
  // prettier-ignore
  const memory = {
    id, type, title, content, status, confidence, priority, supersededBy, anchors, tags, guards, metadata, namespace,
    project, private: isPrivate === 1, ttl, provenance, createdAt, updatedAt, deprecatedAt, lastVerified, ageKey,
  };
  return proposal ? { ...memory, proposal } : memory;
}

/** A condition on `memory_items item`, and its parameters. */
export function conditionOf(filter: MemoryFilter): [sql: string, parameters: SqlValue[]] {
  const clauses = ["1"];
  const parameters: SqlValue[] = [];
  const where = (clause: string, ...values: SqlValue[]) => {
    clauses.push(clause);
    parameters.push(...values);
  };
  const has = (table: string, condition: string) =>
    `EXISTS (SELECT 1 FROM ${table} WHERE memory_id = item.id AND ${condition})`;

  for (const column of ["id", "type", "priority", "namespace"] as const) {
    const value = filter[column];
    if (value !== undefined) where(`item.${column} = ?`, value);
  }
  // It lets SQLite use the index, which leaves out the usual namespace.
  if (filter.namespace !== undefined && filter.namespace !== "rules") where("namespace != 'rules'");
  if (filter.status === "deprecated") where("status = 'deprecated'");
  else if (filter.status) {
    const mayRise = `proposal_json IS NULL AND confidence >= iif(status = 'candidate', ${BANDS.active.confidence}, ${BANDS.stable.confidence})`;
    where(`iif(${mayRise}, status_by_use(status, confidence, item.id), status) = ?`, filter.status);
  }
  if (filter.unverifiedSince)
    where("created_at < ? AND coalesce(last_verified, '') < ?", filter.unverifiedSince, filter.unverifiedSince);
  if (!filter.includeSuperseded && !filter.status) where("status != 'deprecated'");
  if (filter.project !== undefined) where("for_project = ?", filter.project);
  if (filter.onlyPrivate) where("private = 1");
  if (filter.hasTimeLimit) where("ttl_policy_json IS NOT NULL");
  if (!filter.includeProposals) where("proposal_json IS NULL");
  if (filter.reader !== undefined)
    where("(namespace NOT GLOB 'agent/*' OR fold_case(namespace) = ?)", namespaceOf(filter.reader));
  if (filter.minConfidence !== undefined) where("confidence >= ?", filter.minConfidence);
  for (const tag of filter.tags ?? []) where(has("memory_tags", "tag = ?"), tag);
  for (const [key, value] of Object.entries(filter.where ?? {})) {
    where(has("memory_metadata", "key = ? AND value_json = ?"), key, JSON.stringify(value));
  }
  if (filter.pinnedTo === null) where(`NOT ${has("module_memory_items", "1")}`);
  else if (filter.pinnedTo) where(has("module_memory_items", "module_id = ?"), filter.pinnedTo);
  for (const word of foldCase(filter.text?.normalize("NFC") ?? "")
    .match(/\S+/g)
    ?.slice(0, 20) ?? []) {
    const inText = "instr(fold_case(concat_ws(' ', title, content, anchors_json)), ?)";
    where(`(${inText} OR ${has("memory_tags", "instr(fold_case(tag), ?)")})`, word, word);
  }
  return [clauses.join(" AND "), parameters];
}
