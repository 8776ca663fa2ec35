import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { LRUCache } from "lru-cache";
import { cached, createCache } from "../../core/base/cache";
import type { ChangeHeader, Entry, Operation } from "../../core/model/changes/change";
import { restore, type ShortCreation, shorten } from "./creations";
import type { Database } from "./database";
import { journalOf, OVERLAY_OF, type StoredJournal } from "./overlay";

// The operations of the change files. They are seldom read, so they are kept compressed.

const BLOCK = 200;
/** Compressing one small change would cost more time than it saves room. */
const MIN_COMPRESSED = 2000;
const MAX_BLOCKS_HELD = 60;
const QUICKLY = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };
const PLAIN = "{".charCodeAt(0);
const COMPRESSED = Buffer.from([0]);

type Place = [id: string, file: number, position: number];

/** A file's key is never used twice, so what has been read of one stays true. */
const blocks = new WeakMap<Database, LRUCache<string, string[]>>();
const headers = new WeakMap<Database, LRUCache<number, Pick<Entry, "journal" | "change">>>();

/** `inserted` has the operations that have just made a row, each with the key of that row's lists. */
export function writeOperations(
  database: Database,
  file: number,
  operations: Operation[],
  inserted: ReadonlyMap<Operation, number>,
): void {
  const lines = operations.map((operation, position) => {
    const { id, op } = operation;
    const lists = inserted.get(operation);
    const short = op === "memory.create" && lists !== undefined && shorten(operation, lists);
    const sql = "INSERT INTO operations VALUES (?, ?, ?, ?, ?)";
    database.run(sql, id, file, position, op === "memory.create" ? null : op, short ? "" : null);
    return JSON.stringify(short || operation);
  });
  for (let start = 0; start < lines.length; start += BLOCK) {
    const bytes = Buffer.from(lines.slice(start, start + BLOCK).join("\n"));
    const stored =
      bytes.length < MIN_COMPRESSED ? bytes : Buffer.concat([COMPRESSED, brotliCompressSync(bytes, QUICKLY)]);
    database.run("INSERT INTO operation_blocks VALUES (?, ?, ?)", file, start / BLOCK, stored);
  }
}

export function targetsIn(database: Database, file: number): Pick<Operation, "id" | "op">[] {
  return linesIn(database, file).map((line) => JSON.parse(line) as Operation);
}

/** The operations on an id whose changes do not wait. */
export function readEntries(database: Database, id: string): Entry[] {
  return readAllEntries(database, [id]).get(id) ?? [];
}

export function readAllEntries(database: Database, ids: string[]): Map<string, Entry[]> {
  const sql = `SELECT json_group_array(json_array(target_id, file_key, position)) FROM json_each(?) given
    CROSS JOIN operations ON target_id = given.value CROSS JOIN change_files file ON file.key = file_key WHERE NOT waiting`;
  const found = new Map(ids.map((id): [string, Entry[]] => [id, []]));
  for (const [id, file, position] of database.json<Place>(sql, JSON.stringify(ids))) {
    const line = linesOf(database, file, Math.floor(position / BLOCK))[position % BLOCK] ?? "";
    found.get(id)?.push(entryOf(database, file, position, line));
  }
  return found;
}

export function readOverlay(database: Database): Entry[] {
  return database
    .numbers(
      "SELECT key FROM change_files WHERE journal IN (?, ?) ORDER BY key",
      OVERLAY_OF.shared,
      OVERLAY_OF.personal,
    )
    .flatMap((file) => linesIn(database, file).map((line, position) => entryOf(database, file, position, line)));
}

function entryOf(database: Database, file: number, position: number, line: string): Entry {
  const stored = JSON.parse(line) as Operation | ShortCreation;
  const operation = "lists" in stored ? restore(database, stored, file, position) : stored;
  const { journal, change } = headerOf(database, file);
  return { journal, change, position, operation };
}

function linesIn(database: Database, file: number): string[] {
  return database
    .numbers("SELECT block FROM operation_blocks WHERE file_key = ? ORDER BY block", file)
    .flatMap((block) => linesOf(database, file, block));
}

function linesOf(database: Database, file: number, block: number): string[] {
  const known = cached(blocks, database, () => createCache(MAX_BLOCKS_HELD));
  return cached(known, `${file} ${block}`, () => {
    const sql = "SELECT lines FROM operation_blocks WHERE file_key = ? AND block = ?";
    const [[bytes] = [new Uint8Array()]] = database.rows<[Uint8Array]>(sql, file, block);
    return (bytes[0] === PLAIN ? Buffer.from(bytes) : brotliDecompressSync(bytes.subarray(1))).toString().split("\n");
  });
}

function headerOf(database: Database, file: number): Pick<Entry, "journal" | "change"> {
  const known = cached(headers, database, () => createCache(MAX_BLOCKS_HELD));
  return cached(known, file, () => {
    const sql = "SELECT journal, header_json FROM change_files WHERE key = ?";
    const [[journal, json] = ["shared" as const, "{}"]] = database.rows<[StoredJournal, string]>(sql, file);
    return { journal: journalOf(journal), change: JSON.parse(json) as ChangeHeader };
  });
}
