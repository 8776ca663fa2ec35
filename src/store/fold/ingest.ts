import { cached } from "../../core/base/cache";
import type { JournalName, Operation } from "../../core/model/changes/change";
import { dependenciesOf, PROVIDING } from "../../core/model/changes/dependencies";
import type { Reading } from "../../core/model/changes/read";
import { redactOperation } from "../../core/model/changes/redact";
import type { Database } from "../sql/database";
import type { StoredJournal } from "../sql/overlay";
import { operationsIn, writeOperations } from "../sql/operations";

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
  reading: Reading | { problem: "link"; message: string };
}

type Target = Pick<Operation, "id" | "op">;

const PROVIDES = `op IN ('${PROVIDING.join("', '")}')`;

/** The needs of the change file `file` that no change in force provides. A personal change cannot serve a shared one, and the overlay serves only itself. */
export const UNMET_NEEDS = `
  SELECT needs.id FROM change_needs needs WHERE needs.file_key = file.key AND NOT EXISTS (
    SELECT 1 FROM operations JOIN change_files provider ON provider.key = operations.file_key
    WHERE target_id = needs.id AND ${PROVIDES} AND NOT provider.waiting
      AND (provider.journal = 'shared' OR file.journal LIKE '% overlay' OR provider.journal = file.journal))`;

/** One pass of files leaving and entering the database. It works out which changes wait, and which ids to fold again. */
export class Ingest {
  /** The ids that the added files say are forgotten. */
  readonly tombstones = new Set<string>();
  /** Whether a removed file said that an id is forgotten. */
  lostTombstone = false;
  private readonly touched = new Set<string>();
  private readonly targets = new Map<number, Target[]>();
  private readonly undecided = new Set<number>();

  constructor(
    private readonly database: Database,
    private readonly forgotten: Set<string>,
  ) {}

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
      this.undecided.add(file);
      for (const dependent of this.dependents(file, false)) withdrawn.add(dependent);
    }
    this.undecided.delete(key);
    const ids = JSON.stringify(targets.map(({ id }) => id));
    database.run(
      "DELETE FROM operations WHERE target_id IN (SELECT value FROM json_each(?)) AND file_key = ?",
      ids,
      key,
    );
    database.run("DELETE FROM change_files WHERE key = ?", key);
  }

  add({ journal, name, stamp, reading }: ArrivedFile): void {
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
    const [key = 0] = database.numbers(
      `INSERT INTO change_files (journal, name, stamp, clock, header_json, waiting, problem, message)
       VALUES (?, ?, ?, ?, ?, 1, ?, ?) RETURNING key`,
      ...[journal, name, stamp, header.clock, JSON.stringify(header)],
      unredacted ? "unredacted" : null,
      unredacted
        ? `It still holds forgotten text. To clean it: holdfast forget --yes ${"by" in unredacted && this.forgotten.has(unredacted.by) ? unredacted.by : unredacted.id}`
        : null,
    );
    writeOperations(database, key, operations);
    this.targets.set(
      key,
      operations.map(({ id, op }) => ({ id, op })),
    );
    for (const source of sources) database.run("INSERT INTO source_records VALUES (?, ?)", key, JSON.stringify(source));
    for (const id of dependenciesOf(operations).needs) database.run("INSERT INTO change_needs VALUES (?, ?)", key, id);
    this.undecided.add(key);
  }

  /** Returns the ids whose operations in force may have changed. */
  finish(): Set<string> {
    for (const key of this.undecided) {
      this.undecided.delete(key);
      const ready = `SELECT 1 FROM change_files file WHERE key = ? AND waiting AND NOT EXISTS (${UNMET_NEEDS})`;
      if (this.database.numbers(ready, key).length === 0) continue;
      this.setWaiting(key, false);
      for (const dependent of this.dependents(key, true)) this.undecided.add(dependent);
    }
    return this.touched;
  }

  private setWaiting(key: number, waiting: boolean): void {
    this.database.run("UPDATE change_files SET waiting = ? WHERE key = ?", Number(waiting), key);
    for (const { id } of this.targetsOf(key)) this.touched.add(id);
  }

  private targetsOf(key: number): Target[] {
    return cached(this.targets, key, () => operationsIn(this.database, key));
  }

  /** The files that need something that this one provides. */
  private dependents(key: number, waiting: boolean): number[] {
    const provided = this.targetsOf(key).flatMap(({ id, op }) => (PROVIDING.some((each) => each === op) ? id : []));
    return this.database.numbers(
      `SELECT DISTINCT file.key FROM json_each(?) given CROSS JOIN change_needs needs ON needs.id = given.value
       CROSS JOIN change_files file ON file.key = needs.file_key WHERE file.waiting = ?`,
      JSON.stringify(provided),
      Number(waiting),
    );
  }
}
