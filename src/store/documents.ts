import type { StoredMemory } from "../core/memories/memory";
import { documentOf } from "../core/search/document";
import type { Database } from "./database";
import { encodeFacts, FactTable } from "./fact-table";
import { Postings, type PostingsWriter } from "./postings";
import { selectDocuments } from "./select-memories";

// A document is a row as the search index knows it. What has been read of one stays true, so a write costs a process
// only its own part.

const MOST_WASTED = 2000;
const MOST_ROWS = 6000;

export function addDocument(database: Database, postings: PostingsWriter, memory: StoredMemory): void {
  const { terms, facts } = documentOf(memory);
  database.run("INSERT INTO search_documents (memory_id, facts) VALUES (?, ?)", memory.id, encodeFacts(facts));
  postings.add(database.numbers("SELECT last_insert_rowid()")[0] ?? 0, terms);
}

/** Documents that have gone keep their numbers and their postings. Much switching of branches makes most of them such. */
export function isMostlyWaste(database: Database): boolean {
  const sql = `SELECT 1 FROM sqlite_sequence WHERE name = 'search_documents'
    AND seq > ${MOST_WASTED} + 3 * (SELECT count(*) FROM search_documents)`;
  return database.numbers(sql).length > 0;
}

/** Removes the row with this content, and all that hangs from it. Returns its document, if there was one. */
export function removeRow(database: Database, hash: string): number[] {
  const sql = "SELECT document FROM memory_items JOIN search_documents ON memory_id = id WHERE content_hash = ?";
  const documents = database.numbers(sql, hash);
  if (documents.length > 0) database.run("DELETE FROM memory_items WHERE content_hash = ?", hash);
  return documents;
}

/** One database's documents: their facts, their terms and their rows, each read on first use. */
export class Documents {
  private terms?: { facts: FactTable; postings: Postings };
  private removed: number[] = [];
  private isBehind = true;
  private readonly rows = new Map<number, StoredMemory>();

  constructor(private readonly database: Database) {}

  /** The database has lost these documents, and may have new ones. */
  changed(removed: number[]): void {
    this.isBehind = true;
    this.removed = this.removed.concat(removed);
    for (const document of removed) this.rows.delete(document);
  }

  /** The answer holds until the database changes. */
  current(): { facts: FactTable; postings: Postings } {
    const { database } = this;
    const isFirst = !this.terms;
    const terms = (this.terms ??= {
      facts: new FactTable(database.rows<[Uint8Array]>("SELECT facts FROM search_snapshot")[0]?.[0]),
      postings: new Postings(database),
    });
    if (!this.isBehind) return terms;
    for (const document of this.removed.splice(0)) terms.facts.remove(document);
    const known = terms.facts.highest;
    const [highest = 0] = database.numbers("SELECT seq FROM sqlite_sequence WHERE name = 'search_documents'");
    const sql = "SELECT '[' || group_concat(document || ',' || facts) || ']' FROM search_documents WHERE document > ?";
    terms.facts.extend(highest, database.json<number>(sql, known));
    terms.postings.catchUp(isFirst ? 0 : known, highest);
    this.isBehind = false;
    return terms;
  }

  /** A database is never saved without it. */
  writeSnapshot(): void {
    const { snapshot } = this.current().facts;
    this.database.run("DELETE FROM search_snapshot");
    this.database.run("INSERT INTO search_snapshot VALUES (?)", snapshot);
  }

  /** In the order given. */
  memoriesOf(documents: readonly number[]): Map<number, StoredMemory> {
    const missing = documents.filter((document) => !this.rows.has(document));
    const read = new Map(missing.length > 0 ? selectDocuments(this.database, missing) : []);
    const found = new Map<number, StoredMemory>();
    for (const document of documents) {
      const memory = this.rows.get(document) ?? read.get(document);
      if (memory) found.set(document, memory);
    }
    // A retired row alone changes in place: it is pointed at its successor's row.
    for (const [document, memory] of read) if (memory.status !== "deprecated") this.rows.set(document, memory);
    if (this.rows.size > MOST_ROWS)
      for (const oldest of [...this.rows.keys()].slice(0, -0.9 * MOST_ROWS)) this.rows.delete(oldest);
    return found;
  }
}
