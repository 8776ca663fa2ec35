import { foldCase } from "../core/anchors/path";
import { BANDS } from "../core/lifecycle/standing";
import type { MemoryFilter } from "../core/memories/filter";
import type { StoredMemory } from "../core/memories/memory";
import { namespaceOf } from "../core/memories/vocabulary";
import type { Database, SqlValue } from "./database";

/** One JSON value a row crosses from WebAssembly far quicker than twenty columns do. `json_patch` drops nulls. */
const MEMORY_JSON = `json_object(
  'id', id, 'type', type, 'title', title, 'content', content, 'status', status, 'confidence', confidence,
  'priority', priority, 'supersededBy', superseded_by,
  'anchors', json((
    SELECT json_group_array(json_patch('{}', json_object(
      'kind', kind, 'path', path, 'startLine', start_line, 'endLine', end_line, 'symbol', symbol,
      'snapshot', json(snapshot_json))) ORDER BY ordering)
    FROM memory_anchors WHERE memory_id = item.id)),
  'tags', json((SELECT json_group_array(tag ORDER BY ordering) FROM memory_tags WHERE memory_id = item.id)),
  'metadata', json((SELECT json_group_object(key, json(value_json)) FROM memory_metadata WHERE memory_id = item.id)),
  'namespace', namespace, 'project', for_project, 'private', json(iif(private, 'true', 'false')),
  'ttl', iif(ttl_policy_json IS NULL, NULL, json_patch('{}', json_object(
    'maxAgeDays', ttl_policy_json -> 'max_age_days', 'maxIdleDays', ttl_policy_json -> 'max_idle_days'))),
  'provenance', json(provenance_json), 'createdAt', created_at, 'updatedAt', updated_at,
  'deprecatedAt', deprecated_at, 'lastVerified', last_verified, 'proposal', json(proposal_json))`;

/** `rest` follows `FROM memory_items item`. */
export function selectMemories(database: Database, rest: string, ...parameters: SqlValue[]): StoredMemory[] {
  return database.texts(`SELECT ${MEMORY_JSON} FROM memory_items item ${rest}`, ...parameters).map(parseMemory);
}

export function selectDocuments(database: Database, documents: readonly number[]): [number, StoredMemory][] {
  const sql = `SELECT document, ${MEMORY_JSON} FROM search_documents found
    CROSS JOIN memory_items item ON item.id = found.memory_id WHERE document IN (SELECT value FROM json_each(?))`;
  return database
    .rows<[number, string]>(sql, JSON.stringify(documents))
    .map(([document, json]) => [document, parseMemory(json)]);
}

function parseMemory(json: string): StoredMemory {
  const memory = JSON.parse(json) as StoredMemory;
  // It is the last property, which V8 removes without making the object a slow one.
  if (!memory.proposal) delete memory.proposal;
  return memory;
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
  if (filter.status === "deprecated") where("status = 'deprecated'");
  else if (filter.status) {
    const mayRise = `proposal_json IS NULL AND confidence >= iif(status = 'candidate', ${BANDS.active.confidence}, ${BANDS.stable.confidence})`;
    where(`iif(${mayRise}, status_by_use(status, confidence, item.id), status) = ?`, filter.status);
  }
  if (filter.unverifiedSince) where("coalesce(last_verified, created_at) < ?", filter.unverifiedSince);
  if (!filter.includeSuperseded && !filter.status) where("status != 'deprecated'");
  if (filter.project !== undefined) where("for_project = ?", filter.project);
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
