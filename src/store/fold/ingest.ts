import { cached } from "../../core/base/cache";
import type { ChangeHeader, Entry, JournalName, Operation } from "../../core/model/changes/change";
import { dependenciesOf, PROVIDING } from "../../core/model/changes/dependencies";
import type { Reading } from "../../core/model/changes/read";
import { redactOperation } from "../../core/model/changes/redact";
import { RowWriter } from "../search/row-writer";
import type { Database } from "../sql/database";
import { targetsIn, writeOperations } from "../sql/operations";
import { journalOf, type StoredJournal } from "../sql/overlay";
import { prepareForBulk } from "../sql/rows";
import { insertNewMemories } from "./new-memories";
import { refold, type Refolded } from "./refold";

/** Operations are stored this many at a time, so that a large journal is never in memory as a whole. */
const BATCH = 1000;

export interface FileName {
  journal: JournalName;
  name: string;
}

interface StoredName {
  journal: StoredJournal;
  name: string;
}

export interface ArrivedFile extends StoredName {
  stamp: string;
  digest?: Uint8Array;
  reading: Reading | { problem: "link"; message: string };
}

type Target = Pick<Operation, "id" | "op">;

/** A file that is in `change_files`, and whose operations are not stored yet. */
interface Queued {
  key: number;
  journal: JournalName;
  change: ChangeHeader;
  operations: Operation[];
  waits: boolean;
}

const PROVIDES = `op IN ('${PROVIDING.join("', '")}')`;

/** The needs of the change file `file` that no change in force provides. A personal change cannot serve a shared one, and the overlay serves only itself. */
export const UNMET_NEEDS = `
  SELECT needs.id FROM change_needs needs WHERE needs.file_key = file.key AND NOT EXISTS (
    SELECT 1 FROM operations JOIN change_files provider ON provider.key = operations.file_key
    WHERE target_id = needs.id AND ${PROVIDES} AND NOT provider.waiting
      AND (provider.journal = 'shared' OR file.journal LIKE '% overlay' OR provider.journal = file.journal))`;

/** One pass of files leaving and entering the database. It works out which changes wait, and folds what they touch. */
export class Ingest {
  /** The ids that the added files say are forgotten. */
  readonly tombstones = new Set<string>();
  /** Whether a removed file said that an id is forgotten. */
  lostTombstone = false;
  private readonly touched = new Set<string>();
  private readonly targets = new Map<number, Target[]>();
  private readonly inserted: string[] = [];
  /** The added operations that the bulk path did not take. */
  private readonly others: Operation[] = [];
  private readonly rows: RowWriter;
  private queue: Queued[] = [];
  private queuedOperations = 0;
  private endBulk?: () => void;

  constructor(
    private readonly database: Database,
    private readonly forgotten: Set<string>,
  ) {
    this.rows = new RowWriter(database);
  }

  /** All removals come before the first addition. */
  remove({ journal, name }: StoredName): void {
    const { database } = this;
    const [key] = database.numbers("SELECT key FROM change_files WHERE journal = ? AND name = ?", journal, name);
    if (key === undefined) return;
    const targets = this.targetsOf(key);
    this.lostTombstone ||= targets.some(({ op }) => op === "memory.forget");
    // Every change that depended on the file waits for now. `finish` readmits those whose needs another file meets.
    const withdrawn = new Set([key]);
    for (const file of withdrawn) {
      this.setWaiting(file, true);
      for (const dependent of this.dependents(file)) withdrawn.add(dependent);
    }
    const ids = JSON.stringify(targets.map(({ id }) => id));
    database.run(
      "DELETE FROM operations WHERE target_id IN (SELECT value FROM json_each(?)) AND file_key = ?",
      ids,
      key,
    );
    database.run("DELETE FROM change_files WHERE key = ?", key);
  }

  add({ journal, name, stamp, digest, reading }: ArrivedFile): void {
    const { database } = this;
    if ("problem" in reading) {
      const sql = "INSERT INTO change_files (journal, name, stamp, problem, message) VALUES (?, ?, ?, ?, ?)";
      return database.run(sql, journal, name, stamp, reading.problem, reading.message);
    }
    const { format, operations: written, sources = [], ...header } = reading.change;
    for (const { op, id } of written) if (op === "memory.forget") this.tombstones.add(id);
    // Forgotten text never enters the database, even from a file that nobody has redacted.
    const operations =
      this.forgotten.size === 0 ? written : written.map((operation) => redactOperation(operation, this.forgotten));
    const unredacted = operations.find((operation, index) => operation !== written[index]);
    const { needs } = dependenciesOf(operations);
    const [key = 0] = database.numbers(
      `INSERT INTO change_files (journal, name, stamp, digest, operations, clock, header_json, waiting, problem, message)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key`,
      ...[
        journal,
        name,
        stamp,
        digest ?? null,
        operations.length,
        header.clock,
        JSON.stringify(header),
        Number(needs.size > 0),
      ],
      unredacted ? "unredacted" : null,
      unredacted
        ? `It still holds forgotten text. To clean it: holdfast forget --yes ${"by" in unredacted && this.forgotten.has(unredacted.by) ? unredacted.by : unredacted.id}`
        : null,
    );
    for (const source of sources) database.run("INSERT INTO source_records VALUES (?, ?)", key, JSON.stringify(source));
    for (const id of needs) database.run("INSERT INTO change_needs VALUES (?, ?)", key, id);
    this.queue.push({ key, journal: journalOf(journal), change: header, operations, waits: needs.size > 0 });
    this.queuedOperations += operations.length;
    if (this.queuedOperations >= BATCH) this.storeQueue();
  }

  finish(): Refolded {
    this.storeQueue();
    this.admitWaiting();
    const refolded = refold(this.database, this.rows, this.touched, this.inserted);
    this.endBulk?.();
    return refolded;
  }

  /** Whether the added files still have text of any of these memories. */
  hasTextOf(forgotten: Set<string>): boolean {
    this.storeQueue();
    return (
      this.inserted.some((id) => forgotten.has(id)) ||
      this.others.some((operation) => redactOperation(operation, forgotten) !== operation)
    );
  }

  private storeQueue(): void {
    const { database, queue } = this;
    const arrived = this.inserted.length + this.queuedOperations;
    if (arrived >= BATCH && arrived > this.rows.documentsBefore) this.endBulk ??= prepareForBulk(database);
    [this.queue, this.queuedOperations] = [[], 0];
    const entries = queue.flatMap(({ journal, change, operations, waits }): Entry[] =>
      waits ? [] : operations.map((operation, position) => ({ journal, change, position, operation })),
    );
    const inserted = insertNewMemories(database, this.rows, entries, this.touched);
    for (const { key, operations, waits } of queue) {
      writeOperations(database, key, operations, inserted);
      for (const operation of operations) {
        if (inserted.has(operation)) this.inserted.push(operation.id);
        else this.others.push(operation);
        if (!inserted.has(operation) && !waits) this.touched.add(operation.id);
      }
    }
  }

  /** Admits the changes whose needs are met. */
  private admitWaiting(): void {
    const { database } = this;
    const isReady = `SELECT 1 FROM change_files file WHERE key = ? AND NOT EXISTS (${UNMET_NEEDS})`;
    // A change has a higher clock than those that it builds on, so the first round mostly admits all that can be.
    let waiting = database.numbers(
      "SELECT key FROM change_files WHERE (waiting OR problem IS NOT NULL) AND +waiting ORDER BY +clock",
    );
    for (let before = 0; waiting.length !== before;) {
      before = waiting.length;
      waiting = waiting.filter((key) => {
        if (database.numbers(isReady, key).length === 0) return true;
        this.setWaiting(key, false);
        return false;
      });
    }
  }

  private setWaiting(key: number, waiting: boolean): void {
    this.database.run("UPDATE change_files SET waiting = ? WHERE key = ?", Number(waiting), key);
    for (const { id } of this.targetsOf(key)) this.touched.add(id);
  }

  private targetsOf(key: number): Target[] {
    return cached(this.targets, key, () => targetsIn(this.database, key));
  }

  /** The files in force that need something that this one provides. */
  private dependents(key: number): number[] {
    const provided = this.targetsOf(key).flatMap(({ id, op }) => (PROVIDING.some((each) => each === op) ? id : []));
    return this.database.numbers(
      `SELECT DISTINCT file.key FROM json_each(?) given CROSS JOIN change_needs needs ON needs.id = given.value
       CROSS JOIN change_files file ON file.key = needs.file_key WHERE NOT file.waiting`,
      JSON.stringify(provided),
    );
  }
}
