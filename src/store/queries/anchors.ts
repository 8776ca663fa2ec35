import { cached } from "../../core/base/cache";
import { plainPatterns, rootFolderOf } from "../../core/model/anchors/glob";
import type { MemoryType } from "../../core/model/memories/vocabulary";
import type { AnchorIndex, AnchorTarget, MemoryOutline } from "../../core/ports/anchors";
import { highestDocument } from "../search/documents";
import { type Database, LAST } from "../sql/database";
import { rowsOfDocuments, type SqlState } from "./state";

const MAX_CACHED_KEYS = 20_000;
/** A path has fewer keys than this. More are a file's lines, which no other file asks for. */
const MAX_KEYS_OF_A_PATH = 40;

export function anchorIndex(state: SqlState): AnchorIndex {
  const keyIndexes = new WeakMap<object, KeyIndex>();
  const placeIndexes = new WeakMap<object, AnchoredPlaces>();
  const places = new WeakMap<object, readonly string[]>();
  const targets = new WeakMap<object, AnchorTarget[]>();
  const outlines = new WeakMap<object, MemoryOutline[]>();
  return {
    memoriesWithKeys(keys) {
      const index = cached(keyIndexes, state.revision, () => new KeyIndex(state.database));
      return rowsOfDocuments(state, index.documentsWith(keys));
    },
    under: (prefix, types = []) => selectAnchorsUnder(state.database, prefix, types),
    places() {
      const index = cached(placeIndexes, state.relations, () => new AnchoredPlaces(state.database));
      return cached(places, state.revision, () => index.catchUp());
    },
    targets: () => cached(targets, state.revision, () => selectTargets(state.database, state.generation)),
    outlines: () => cached(outlines, state.revision, () => selectOutlines(state.database)),
  };
}

/** The documents under each index key that has been asked for. It holds for one revision. */
class KeyIndex {
  private readonly known = new Map<string, number[]>();

  constructor(private readonly database: Database) {}

  /** A document that has several of the keys is given as often. */
  documentsWith(keys: string[]): number[] {
    const known = keys.length > MAX_KEYS_OF_A_PATH ? new Map<string, number[]>() : this.known;
    if (known.size > MAX_CACHED_KEYS) known.clear();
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
class AnchoredPlaces {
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
    for (const [kind, path] of anchors)
      for (const place of kind === "glob" ? [path, ...plainPatterns(path)].map(rootFolderOf) : [path])
        this.places.add(place);
    this.places.delete("");
    if (this.places.size !== this.listed.length) this.listed = [...this.places];
    return this.listed;
  }
}

/** `generation` tells this database's document numbers from those of an earlier one. */
function selectTargets(database: Database, generation: number): AnchorTarget[] {
  const sql = `SELECT json_group_array(json_object('kind', kind, 'path', path, 'version', ? || ' ' || newest)) FROM (
    SELECT kind, path, max(item.rowid) AS newest FROM memory_anchors CROSS JOIN memory_items item ON id = memory_id
    WHERE memory_id NOT IN (SELECT id FROM memory_items WHERE status = 'deprecated') GROUP BY path, kind)`;
  return database.json<AnchorTarget>(sql, generation);
}

function selectAnchorsUnder(database: Database, prefix: string, types: MemoryType[]) {
  const sql = `SELECT json_group_array(json_object('memoryId', memory_id, 'path', path))
    FROM memory_anchors CROSS JOIN memory_items ON id = memory_id
    WHERE folded_path >= ? AND folded_path < ? AND status != 'deprecated' AND (?3 = '' OR instr(?3, type))`;
  return database.json<{ memoryId: string; path: string }>(sql, prefix, prefix + LAST, types.join());
}

function selectOutlines(database: Database): MemoryOutline[] {
  const anchors = `SELECT json_group_array(json_object('kind', kind, 'path', path))
      FROM memory_anchors WHERE memory_id = item.id`;
  const sql = `SELECT json_group_array(
        json_object('id', id, 'type', type, 'priority', priority, 'status', status, 'anchors', json((${anchors})),
          'decided', iif(type = 'decision', coalesce(provenance_json ->> 'decidedAt', created_at), NULL))
        ORDER BY age_key DESC)
      FROM memory_items item WHERE proposal_json IS NULL`;
  return database.json<MemoryOutline>(sql);
}
