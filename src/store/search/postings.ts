import { type Database, LAST } from "../sql/database";

// Which documents have which terms. A term's list is one value, which is read twenty times as fast as FTS4 answers a
// query. A write only adds a row to `search_pending`, and those rows are moved into the lists in batches. A document
// that has gone stays in its lists, and the reader passes over it.

const MAX_PENDING = 250;
const MAX_BATCH = 20_000;
/** How many numbers are kept in memory. */
const MAX_HELD = 1_000_000;

type Entry = [document: number, terms: string[]];

/** Takes the new documents of one pass over the database. */
export class PostingsWriter {
  private batch: Entry[] = [];

  constructor(private readonly database: Database) {}

  add(document: number, terms: string[]): void {
    if (this.batch.push([document, terms]) >= MAX_BATCH) this.merge();
  }

  finish(): void {
    const [pending = 0] = this.database.numbers("SELECT count(*) FROM search_pending");
    if (pending + this.batch.length > MAX_PENDING) return this.merge();
    for (const [document, terms] of this.batch)
      this.database.run("INSERT INTO search_pending VALUES (?, ?)", document, terms.join(" "));
  }

  private merge(): void {
    const lists = new Map<string, number[]>();
    addTo(lists, [...pendingAfter(this.database, 0), ...this.batch]);
    this.database.run("DELETE FROM search_pending");
    const rows = Array.from(lists, ([term, documents]) => {
      const steps = documents.slice(1).map((document, place) => `,${document - (documents[place] ?? 0)}`);
      return [term, documents[0], documents.at(-1), steps.join("")];
    });
    this.database.run(
      `INSERT INTO search_postings
       SELECT value ->> 0, value ->> 2, ((value ->> 1) - coalesce(last, 0)) || (value ->> 3)
       FROM json_each(?) LEFT JOIN search_postings ON term = value ->> 0 ORDER BY 1
       ON CONFLICT DO UPDATE SET last = excluded.last, steps = steps || ',' || excluded.steps`,
      JSON.stringify(rows),
    );
    this.batch = [];
  }
}

/** Reads one database's lists, and keeps them until the next batch is merged. */
export class Postings {
  private readonly merged = new Map<string, number[]>();
  private held = 0;
  private highest = 0;
  private readonly pending = new Map<string, number[]>();

  constructor(private readonly database: Database) {}

  /** Takes in the new documents. If they are not all pending, there has been a merge. */
  catchUp(highest: number): void {
    const known = this.highest;
    this.highest = highest;
    const entries = pendingAfter(this.database, known);
    if (entries.length === highest - known) return addTo(this.pending, entries);
    this.forgetMerged();
    this.pending.clear();
    addTo(this.pending, entries);
  }

  /** In rising order. */
  having(term: string): readonly number[] {
    let merged = this.merged.get(term);
    if (!merged) {
      if (this.held > MAX_HELD) this.forgetMerged();
      let document = 0;
      const steps = this.database.json<number>("SELECT '[' || steps || ']' FROM search_postings WHERE term = ?", term);
      merged = steps.map((step) => (document += step));
      this.merged.set(term, merged);
      // A list costs about as much as twenty numbers, however short it is.
      this.held += 20 + merged.length;
    }
    const pending = this.pending.get(term);
    return pending ? merged.concat(pending) : merged;
  }

  /** It asks the database once for all, since most of a file's index keys have no list. */
  havingAny(terms: string[]): number[] {
    const sql = "SELECT json_group_array(term) FROM json_each(?) CROSS JOIN search_postings ON term = value";
    const unknown = terms.filter((term) => !this.merged.has(term));
    const stored = new Set(unknown.length > 0 ? this.database.json<string>(sql, JSON.stringify(unknown)) : []);
    return terms.flatMap((term) =>
      stored.has(term) || this.merged.has(term) ? this.having(term) : (this.pending.get(term) ?? []),
    );
  }

  /** In no order. Some may have no document left. */
  termsStartingWith(prefix: string): string[] {
    if (prefix === "") return [];
    const sql = "SELECT json_group_array(term) FROM search_postings WHERE term >= ? AND term < ?";
    const terms = new Set(this.database.json<string>(sql, prefix, prefix + LAST));
    for (const term of this.pending.keys()) if (term.startsWith(prefix)) terms.add(term);
    return [...terms];
  }

  private forgetMerged(): void {
    this.merged.clear();
    this.held = 0;
  }
}

function pendingAfter(database: Database, document: number): Entry[] {
  return database
    .json<[number, string]>(
      "SELECT json_group_array(json_array(document, terms)) FROM search_pending WHERE document > ?",
      document,
    )
    .map(([number, terms]) => [number, terms === "" ? [] : terms.split(" ")]);
}

function addTo(lists: Map<string, number[]>, entries: Entry[]): void {
  for (const [document, terms] of entries)
    for (const term of terms) if (!lists.get(term)?.push(document)) lists.set(term, [document]);
}
