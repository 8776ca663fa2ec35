import { cached } from "../../core/base/cache";
import { plainPatterns, rootFolderOf } from "../../core/model/anchors/glob";
import type { MemoryType } from "../../core/model/memories/vocabulary";
import type { AnchorIndex, AnchorTarget, MemoryOutline } from "../../core/ports/anchors";
import { highestDocument, termOfKey } from "../search/documents";
import { type Database, LAST } from "../sql/database";
import { rowsOfDocuments, type SqlState } from "./state";

export function anchorIndex(state: SqlState): AnchorIndex {
  const placeIndexes = new WeakMap<object, AnchoredPlaces>();
  const places = new WeakMap<object, readonly string[]>();
  const targets = new WeakMap<object, AnchorTarget[]>();
  const outlines = new WeakMap<object, MemoryOutline[]>();
  return {
    memoriesWithKeys(keys) {
      const { facts, postings } = state.documents.current();
      return rowsOfDocuments(state, facts.present(postings.havingAny(keys.map(termOfKey)), false));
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
