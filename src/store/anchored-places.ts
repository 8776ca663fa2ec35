import { rootFolderOf } from "../core/anchors/glob";
import type { Database } from "./database";

/** The files and folders that current memories are anchored to. It holds only while no row goes or changes. */
export class AnchoredPlaces {
  private readonly places = new Set<string>();
  private listed: string[] = [];
  private highestDocument = 0;

  constructor(private readonly database: Database) {}

  catchUp(): readonly string[] {
    const anchors = this.database.json<[kind: string, path: string]>(
      `SELECT json_group_array(json_array(kind, path)) FROM (
         SELECT DISTINCT kind, path FROM search_documents CROSS JOIN memory_items ON id = search_documents.memory_id
         CROSS JOIN memory_anchors ON memory_anchors.memory_id = id
         WHERE document > ? AND status != 'deprecated' AND NOT (kind = 'glob' AND path LIKE '!%'))`,
      this.highestDocument,
    );
    [this.highestDocument = 0] = this.database.numbers("SELECT coalesce(max(document), 0) FROM search_documents");
    for (const [kind, path] of anchors) this.places.add(kind === "glob" ? rootFolderOf(path) : path);
    this.places.delete("");
    if (this.places.size !== this.listed.length) this.listed = [...this.places];
    return this.listed;
  }
}
