import type { MemoryFilter } from "../core/memories/filter";
import type { StoredMemory } from "../core/memories/memory";
import { documentOf } from "../core/search/document";
import type { SearchIndex } from "../core/store";
import type { Database } from "./database";
import { conditionOf, selectMemories } from "./select-memories";

// FTS4 serves only as compact posting lists. The core makes the terms and does the ranking, because `matchinfo` would
// cross from WebAssembly once for each row. A document's number carries its length, so a posting list is all it takes.

const LENGTHS = 1024;
/** Added to a proposal's number, so that what nobody has approved can be kept from moving the ranking. */
const PROPOSAL = LENGTHS / 2;
/** Looking up more documents than this, again and again, costs more than listing all that pass a filter. */
const MANY = 300;
const MOST_FILTERS = 20;

export function indexMemory(database: Database, memory: StoredMemory): void {
  const { terms, length } = documentOf(memory);
  // FTS4 batches its writes only while the numbers rise.
  const [highest = 0] = database.numbers("SELECT coalesce(max(document), 0) FROM search_documents");
  const document =
    (Math.floor(highest / LENGTHS) + 1) * LENGTHS + Math.min(length, PROPOSAL - 1) + (memory.proposal ? PROPOSAL : 0);
  database.run("INSERT INTO search_documents VALUES (?, ?)", document, memory.id);
  database.run("INSERT INTO search_terms (docid, terms) VALUES (?, ?)", document, terms.join(" "));
}

/** Call it before the row goes: no foreign key reaches into a virtual table. */
export function unindexContent(database: Database, hash: string): void {
  const sql = "SELECT document FROM memory_items JOIN search_documents ON memory_id = id WHERE content_hash = ?";
  for (const document of database.numbers(sql, hash))
    database.run("DELETE FROM search_terms WHERE docid = ?", document);
}

/** The index as it is at one revision of the store. */
export class SqlSearchIndex implements SearchIndex {
  private readonly vocabulary = new Map<string, string[]>();
  /** For each filter that was asked about: all that pass it, once it has been asked about twice. */
  private readonly passing = new Map<string, Map<number, string> | undefined>();
  private knownPassages?: ReturnType<SearchIndex["passages"]>;
  private knownStatistics?: { count: number; averageLength: number };

  constructor(
    private readonly database: Database,
    private readonly withProposals: boolean,
  ) {}

  statistics() {
    if (this.knownStatistics) return this.knownStatistics;
    const sql = `SELECT count(*), max(1, coalesce(avg(document % ${PROPOSAL}), 1)) FROM search_documents
      WHERE ? OR document % ${LENGTHS} < ${PROPOSAL}`;
    const [[count, averageLength] = [0, 1]] = this.database.rows<[number, number]>(sql, Number(this.withProposals));
    return (this.knownStatistics = { count, averageLength });
  }

  lengthOf(document: number): number {
    return document % PROPOSAL;
  }

  documentsWith(term: string): number[] {
    const all = this.json<number>("SELECT json_group_array(docid) FROM search_terms WHERE terms MATCH ?", `"${term}"`);
    return this.withProposals ? all : all.filter((document) => document % LENGTHS < PROPOSAL);
  }

  termsStartingWith(initial: string): string[] {
    const sql = "SELECT json_group_array(term) FROM search_vocabulary WHERE term >= ? AND term < ? AND col = '*'";
    const terms =
      this.vocabulary.get(initial) ?? (initial ? this.json<string>(sql, initial, `${initial}\u{10FFFF}`) : []);
    this.vocabulary.set(initial, terms);
    return terms;
  }

  passages() {
    if (this.knownPassages) return this.knownPassages;
    // A proposal's row may have a hash that is not its content's, which is as good a name for its vector.
    const sql = `SELECT json_group_array(json_array(document, content_hash)) FROM search_documents
      JOIN memory_items ON id = memory_id WHERE ? OR document % ${LENGTHS} < ${PROPOSAL}`;
    const textOf = (hash: string) =>
      this.database.texts("SELECT content FROM memory_items WHERE content_hash = ?", hash)[0] ?? "";
    return (this.knownPassages = this.json<[number, string]>(sql, Number(this.withProposals))
      .sort(([a], [b]) => b - a)
      .map(([document, hash]) => ({ document, hash, text: () => textOf(hash) })));
  }

  idsOf(documents: number[], filter: MemoryFilter): string[] {
    const [condition, parameters] = conditionOf(filter);
    const key = JSON.stringify([condition, parameters]);
    if (documents.length > MANY && this.passing.has(key)) {
      const sql = `SELECT json_group_array(json_array(document, item.id)) FROM memory_items item
        JOIN search_documents ON memory_id = item.id WHERE ${condition}`;
      const ids = this.passing.get(key) ?? new Map(this.json<[number, string]>(sql, ...parameters));
      this.passing.set(key, ids);
      return documents.flatMap((document) => ids.get(document) ?? []);
    }
    if (this.passing.size > MOST_FILTERS) this.passing.clear();
    if (documents.length > MANY) this.passing.set(key, undefined);
    return this.json<string>(
      `SELECT json_group_array(item.id) FROM json_each(?) given CROSS JOIN search_documents ON document = given.value
       CROSS JOIN memory_items item ON item.id = memory_id WHERE ${condition}`,
      JSON.stringify(documents),
      ...parameters,
    );
  }

  memoriesOf(documents: number[], filter: MemoryFilter) {
    const [condition, parameters] = conditionOf(filter);
    const rest = `JOIN search_documents found ON found.memory_id = item.id
      WHERE document IN (SELECT value FROM json_each(?)) AND ${condition} ORDER BY document`;
    const given = [JSON.stringify(documents), ...parameters];
    const numbers = this.json<number>(
      `SELECT json_group_array(document) FROM (SELECT document FROM memory_items item ${rest})`,
      ...given,
    );
    const memories = numbers.length > 0 ? selectMemories(this.database, rest, ...given) : [];
    return memories.map((memory, index) => ({ document: numbers[index] ?? 0, memory }));
  }

  private json<T>(sql: string, ...parameters: Parameters<Database["texts"]>[1][]): T[] {
    return JSON.parse(this.database.texts(sql, ...parameters)[0] ?? "[]") as T[];
  }
}
