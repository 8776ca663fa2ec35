import type { Link } from "../../core/model/changes/change";
import { Memo } from "../../core/base/memo";
import { hashContent } from "../../core/model/memories/fields";
import type { Database } from "./database";

// How memories are tied to each other. Every memory that is shown is asked about, and few are tied.

const linksFrom = (own: string, other: string) => `
  SELECT item.id, kind, wordings FROM memory_records own CROSS JOIN record_links ON ${own} = own.id
  CROSS JOIN memory_records other ON other.id = ${other} CROSS JOIN memory_items item ON item.content_hash = other.content_hash
  WHERE own.content_hash = ?1 AND NOT own.deleted AND NOT other.deleted`;
const LINKS = `${linksFrom("record_id", "other_id")} UNION ${linksFrom("other_id", "record_id")}`;

/** The links between memories. It holds while no row goes or changes, and no linked one comes. */
export class Links {
  /** The contents that have any. */
  private readonly linked: Set<string>;
  private readonly byContent = new Memo(10_000);

  constructor(private readonly database: Database) {
    const sql = `SELECT json_group_array(content) FROM memory_items WHERE content_hash IN (
      SELECT content_hash FROM record_links CROSS JOIN memory_records ON id = record_id OR id = other_id)`;
    this.linked = new Set(database.json<string>(sql));
  }

  of(content: string): Link[] {
    if (!this.linked.has(content)) return [];
    return this.byContent.get(content, () =>
      this.database
        .rows<[string, Link["kind"], string]>(LINKS, hashContent(content))
        .map(([to, kind, wordings]) => ({ to, kind, wordings })),
    );
  }
}

/** A retired document's successor, if it has none or one that is current. Any longer way needs the records. */
export function plainSuccessors(database: Database, document: number): number[] | undefined {
  const sql = `SELECT
      (SELECT count(*) FROM memory_records CROSS JOIN supersessions ON old_id = id WHERE content_hash = item.content_hash),
      (SELECT next.rowid FROM memory_items next WHERE next.id = item.superseded_by AND next.status != 'deprecated')
    FROM memory_items item WHERE item.rowid = ?`;
  const [[supersessions, next] = []] = database.rows<[number, number | null]>(sql, document);
  return supersessions === 0 ? [] : supersessions === 1 && next ? [next] : undefined;
}
