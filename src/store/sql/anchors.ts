import { rootFolderOf } from "../../core/model/anchors/glob";
import type { MemoryType } from "../../core/model/memories/vocabulary";
import type { AnchorTarget, MemoryOutline } from "../../core/ports/store";
import { LAST, type Database } from "./database";
import { highestDocument } from "../search/documents";

// Where memories are anchored.

const MOST_KEYS = 20_000;
/** A path has fewer keys than this. More are a file's lines, which no other file asks for. */
const MOST_SHARED_KEYS = 40;

/** The documents under each index key that has been asked for. It holds for one revision. */
export class KeyIndex {
  private readonly known = new Map<string, number[]>();

  constructor(private readonly database: Database) {}

  /** A document that has several of the keys is given as often. */
  documentsWith(keys: string[]): number[] {
    const known = keys.length > MOST_SHARED_KEYS ? new Map<string, number[]>() : this.known;
    if (known.size > MOST_KEYS) known.clear();
    const unknown = keys.filter((key) => !known.has(key));
    const sql = `SELECT json_group_array(json_array(given.value, item.rowid)) FROM json_each(?) given
      CROSS JOIN memory_keys ON memory_keys.key = given.value CROSS JOIN memory_items item ON item.id = memory_id`;
    const found = unknown.length > 0 ? this.database.json<[string, number]>(sql, JSON.stringify(unknown)) : [];
    for (const key of unknown) known.set(key, []);
    for (const [key, document] of found) known.get(key)?.push(document);
    const documents: number[] = [];
    for (const key of keys) for (const document of known.get(key) ?? []) documents.push(document);
    return documents;
  }
}

/** The files and folders that current memories are anchored to. It holds only while no row goes or changes. */
export class AnchoredPlaces {
  private readonly places = new Set<string>();
  private listed: string[] = [];
  private highestDocument = 0;

  constructor(private readonly database: Database) {}

  catchUp(): readonly string[] {
    const anchors = this.database.json<[kind: string, path: string]>(
      `SELECT json_group_array(json_array(kind, path)) FROM (
         SELECT DISTINCT kind, path FROM memory_items item CROSS JOIN memory_anchors ON memory_id = id
         WHERE item.rowid > ? AND status != 'deprecated' AND NOT (kind = 'glob' AND path LIKE '!%'))`,
      this.highestDocument,
    );
    this.highestDocument = highestDocument(this.database);
    for (const [kind, path] of anchors) this.places.add(kind === "glob" ? rootFolderOf(path) : path);
    this.places.delete("");
    if (this.places.size !== this.listed.length) this.listed = [...this.places];
    return this.listed;
  }
}

/** `era` tells this database's document numbers from those of one before it. */
export function selectTargets(database: Database, era: number): AnchorTarget[] {
  const sql = `SELECT json_group_array(json_object('kind', kind, 'path', path, 'version', ? || ' ' || newest)) FROM (
    SELECT kind, path, max(item.rowid) AS newest FROM memory_anchors CROSS JOIN memory_items item ON id = memory_id
    WHERE memory_id NOT IN (SELECT id FROM memory_items WHERE status = 'deprecated') GROUP BY path, kind)`;
  return database.json<AnchorTarget>(sql, era);
}

export function selectAnchorsUnder(database: Database, prefix: string, types: MemoryType[]) {
  const sql = `SELECT json_group_array(json_object('memoryId', memory_id, 'path', path))
    FROM memory_anchors CROSS JOIN memory_items ON id = memory_id
    WHERE folded_path >= ? AND folded_path < ? AND status != 'deprecated' AND (?3 = '' OR instr(?3, type))`;
  return database.json<{ memoryId: string; path: string }>(sql, prefix, prefix + LAST, types.join());
}

export function selectOutlines(database: Database): MemoryOutline[] {
  const anchors = `SELECT json_group_array(json_object('kind', kind, 'path', path))
      FROM memory_anchors WHERE memory_id = item.id`;
  const sql = `SELECT json_group_array(
        json_object('id', id, 'type', type, 'priority', priority, 'status', status, 'anchors', json((${anchors})),
          'decided', iif(type = 'decision', coalesce(provenance_json ->> 'decidedAt', created_at), NULL))
        ORDER BY age_key DESC)
      FROM memory_items item WHERE proposal_json IS NULL`;
  return database.json<MemoryOutline>(sql);
}
