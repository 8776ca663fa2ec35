import type { StoredMemory } from "../core/memories/memory";
import { PRIORITIES } from "../core/memories/vocabulary";
import { documentOf, type Facts } from "../core/search/document";
import type { Database } from "./database";
import { selectDocuments } from "./select-memories";

// FTS4 serves only as compact posting lists. The core makes the terms and does the ranking, because `matchinfo` would
// cross from WebAssembly once for each row. What has been read stays here, and a write changes only its own part.

/** The `facts` column has this many numbers, and is read with the document's before them. */
const FACT_NUMBERS = 6;
const MOST_POSTINGS = 2_000_000;
const MOST_ROWS = 12_000;
/** After more new documents than this, reading the lists again is quicker than adding to them. */
const MOST_ADDED = 500;

export function addDocument(database: Database, memory: StoredMemory): void {
  const { terms, facts } = documentOf(memory);
  database.run("INSERT INTO search_documents (memory_id, facts) VALUES (?, ?)", memory.id, encode(facts));
  database.run("INSERT INTO search_terms (docid, terms) VALUES (last_insert_rowid(), ?)", terms.join(" "));
}

/** Call it before the row goes: no foreign key reaches into a virtual table. Returns the row's document, if it had one. */
export function removeDocument(database: Database, hash: string): number[] {
  const sql = "SELECT document FROM memory_items JOIN search_documents ON memory_id = id WHERE content_hash = ?";
  const documents = database.numbers(sql, hash);
  for (const document of documents) database.run("DELETE FROM search_terms WHERE docid = ?", document);
  return documents;
}

/** One database's documents: their facts, their terms and their rows, each read on first use. */
export class Documents {
  /** By document. */
  private readonly facts: (Facts | undefined)[] = [];
  private readonly totals = { approved: { count: 0, length: 0 }, proposed: { count: 0, length: 0 } };
  private isBehind = true;
  private removals = 0;
  private readonly postings = new Map<string, { documents: number[]; removals: number }>();
  private postingsHeld = 0;
  private readonly vocabulary = new Map<string, string[]>();
  private readonly rows = new Map<number, StoredMemory>();

  constructor(private readonly database: Database) {}

  /** The database has lost these documents, and may have new ones. */
  changed(removed: number[]): void {
    this.isBehind = true;
    for (const document of removed) {
      const facts = this.facts[document];
      this.rows.delete(document);
      if (!facts) continue;
      this.count(facts, -1);
      this.facts[document] = undefined;
      this.removals++;
      this.vocabulary.clear();
    }
  }

  /** Everything but the rows is as of the last call of this. */
  catchUp(): void {
    if (!this.isBehind) return;
    const known = this.highest;
    const numbers = this.database.json<number>(
      "SELECT '[' || group_concat(document || ',' || facts) || ']' FROM search_documents WHERE document > ?",
      known,
    );
    for (let start = 0; start < numbers.length; start += 1 + FACT_NUMBERS) {
      const document = numbers[start] ?? 0;
      // Leaving a gap would turn the array into a slow dictionary.
      while (this.facts.length < document) this.facts.push(undefined);
      this.count((this.facts[document] = decode(numbers, start + 1)), 1);
    }
    if (this.highest - known > MOST_ADDED) this.dropTerms();
    else if (this.postings.size + this.vocabulary.size > 0) this.addTerms(known);
    this.isBehind = false;
  }

  get highest(): number {
    return Math.max(0, this.facts.length - 1);
  }

  total(kind: "approved" | "proposed"): { count: number; length: number } {
    return this.totals[kind];
  }

  factsOf(document: number): Facts | undefined {
    return this.facts[document];
  }

  having(term: string): readonly number[] {
    let list = this.postings.get(term);
    if (!list) {
      if (this.postingsHeld > MOST_POSTINGS) this.dropTerms();
      const sql = "SELECT json_group_array(docid) FROM search_terms WHERE terms MATCH ?";
      list = { documents: this.database.json<number>(sql, `"${term}"`), removals: this.removals };
      this.postings.set(term, list);
      // A list costs about as much as twenty entries, however short it is.
      this.postingsHeld += 20 + list.documents.length;
    } else if (list.removals !== this.removals) {
      list.documents = list.documents.filter((document) => this.facts[document]);
      list.removals = this.removals;
    }
    return list.documents;
  }

  termsStartingWith(prefix: string): readonly string[] {
    const sql = "SELECT json_group_array(term) FROM search_vocabulary WHERE term >= ? AND term < ? AND col = '*'";
    let terms = this.vocabulary.get(prefix);
    if (!terms) {
      terms = prefix ? this.database.json<string>(sql, prefix, `${prefix}\u{10FFFF}`) : [];
      this.vocabulary.set(prefix, terms);
      this.postingsHeld += 20 + 4 * terms.length;
    }
    return terms;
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
    if (this.rows.size + read.size > MOST_ROWS) this.rows.clear();
    // A retired row alone changes in place: it is pointed at its successor's row.
    for (const [document, memory] of read) if (memory.status !== "deprecated") this.rows.set(document, memory);
    return found;
  }

  private addTerms(after: number): void {
    const sql = "SELECT docid, terms FROM search_terms WHERE docid > ? ORDER BY docid";
    for (const [document, terms] of this.database.rows<[number, string]>(sql, after)) {
      for (const term of terms.split(" ")) {
        this.postings.get(term)?.documents.push(document);
        for (let end = 1; end <= term.length; end++)
          if (this.vocabulary.get(term.slice(0, end))?.includes(term) === false)
            this.vocabulary.delete(term.slice(0, end));
      }
    }
  }

  private dropTerms(): void {
    this.postings.clear();
    this.vocabulary.clear();
    this.postingsHeld = 0;
  }

  private count({ isProposal, length }: Facts, sign: 1 | -1): void {
    const total = this.totals[isProposal ? "proposed" : "approved"];
    total.count += sign;
    total.length += sign * length;
  }
}

/** As text that is ready to be joined, because SQLite is slow to print numbers and a start reads them all. */
function encode(facts: Facts): string {
  const flags = [facts.isRetired, facts.isProposal, facts.hasTimeLimit, facts.isForOneAgent];
  const bits = flags.reduce((sum, flag, place) => sum | (Number(flag) << place), 0);
  const { priority, confidence, length, dayVerified, tiebreak } = facts;
  return [PRIORITIES.indexOf(priority), confidence, length, dayVerified, tiebreak, bits].join();
}

function decode(numbers: number[], start: number): Facts {
  const bits = numbers[start + 5] ?? 0;
  return {
    priority: PRIORITIES[numbers[start] ?? 0] ?? "normal",
    confidence: numbers[start + 1] ?? 0,
    length: numbers[start + 2] ?? 0,
    dayVerified: numbers[start + 3] ?? 0,
    tiebreak: numbers[start + 4] ?? 0,
    isRetired: (bits & 1) > 0,
    isProposal: (bits & 2) > 0,
    hasTimeLimit: (bits & 4) > 0,
    isForOneAgent: (bits & 8) > 0,
  };
}
