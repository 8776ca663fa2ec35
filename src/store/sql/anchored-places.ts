import { plainPatterns, rootFolderOf } from "../../core/model/anchors/glob";
import { highestDocument } from "../search/documents";
import type { Database } from "./database";

/**
 * The files and folders that current memories are anchored to. It holds only while no row goes or changes. Every look at
 * a file needs the list, so it is saved with the database, and a start reads it in one piece.
 */
export class AnchoredPlaces {
  private readonly places: Set<string>;
  private listed: string[];
  private highestDocument: number;

  constructor(private readonly database: Database) {
    const [[highest, json] = [0, "[]"]] = database.rows<[number, string]>("SELECT highest, json FROM anchored_places");
    this.highestDocument = highest;
    this.listed = JSON.parse(json) as string[];
    this.places = new Set(this.listed);
  }

  catchUp(): readonly string[] {
    const [isNew, parameters] =
      this.highestDocument > 0
        ? ["memory_id IN (SELECT id FROM memory_items WHERE rowid > ?)", [this.highestDocument]]
        : ["1", []];
    const anchors = this.database.json<[kind: string, path: string]>(
      `SELECT json_group_array(json_array(kind, path)) FROM (SELECT DISTINCT kind, path FROM memory_anchors
         WHERE ${isNew} AND current_type NOT NULL AND NOT (kind = 'glob' AND path LIKE '!%'))`,
      ...parameters,
    );
    this.highestDocument = highestDocument(this.database);
    for (const [kind, path] of anchors)
      for (const place of kind === "glob" ? [path, ...plainPatterns(path)].map(rootFolderOf) : [path])
        this.places.add(place);
    this.places.delete("");
    if (this.places.size !== this.listed.length) this.listed = [...this.places];
    return this.listed;
  }

  save(): void {
    const json = JSON.stringify(this.catchUp());
    dropAnchoredPlaces(this.database);
    this.database.run("INSERT INTO anchored_places VALUES (?, ?)", this.highestDocument, json);
  }
}

export function dropAnchoredPlaces(database: Database): void {
  database.run("DELETE FROM anchored_places");
}
