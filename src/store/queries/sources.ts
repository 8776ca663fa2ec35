import { cached, createCache } from "../../core/base/cache";
import { LIMITS } from "../../core/base/limits";
import { compareText } from "../../core/base/lists";
import {
  type Change,
  type ChangeHeader,
  type Entry,
  FORMAT,
  type JournalName,
  type Step,
} from "../../core/model/changes/change";
import { OVERLAY_ID, type SourceRecord } from "../../core/model/changes/sources";
import type { KnownSource, Sources, SourceState } from "../../core/ports/sources";
import { Ingest } from "../fold/ingest";
import type { Refolded } from "../fold/refold";
import type { Database } from "../sql/database";
import { OVERLAY_OF } from "../sql/overlay";
import { readOverlay } from "../sql/operations";
import type { SqlState } from "./state";

/** `changed` is told when the overlay or a state has changed. */
export function sources(state: SqlState, changed: (refolded: Refolded) => void): Sources {
  const known = new WeakMap<object, KnownSource[]>();
  const states = new WeakMap<object, Map<string, SourceState>>();
  const overlays = new WeakMap<object, Entry[]>();
  const parsedStates = createCache<string, Omit<SourceState, "key">>(10_000);
  const overlay = () => cached(overlays, state.revision, () => readOverlay(state.database));
  return {
    all: () => cached(known, state.revision, () => selectSources(state.database)),
    overlay,

    states: () =>
      cached(states, state.revision, () => {
        const rows = state.database.rows<[string, string, string]>("SELECT path, key, json FROM source_states");
        const parse = (json: string) => cached(parsedStates, json, () => JSON.parse(json) as SourceState);
        return new Map(rows.map(([path, key, json]) => [path, { ...parse(json), key }]));
      }),

    setStates(all) {
      const { database } = state;
      database.transaction(() => {
        database.run("DELETE FROM source_states");
        for (const [path, { key, ...rest }] of all)
          database.run("INSERT INTO source_states VALUES (?, ?, ?)", path, key, JSON.stringify(rest));
      });
      changed({ removedDocuments: [], addedFacts: [], onlyAdded: true });
    },

    setOverlay(steps, header) {
      if (steps.length + overlay().length > 0) changed(replaceOverlay(state.database, steps, header));
    },
  };
}

function replaceOverlay(database: Database, steps: Step[], header?: Omit<ChangeHeader, "id" | "clock">): Refolded {
  return database.transaction(() => {
    const ingest = new Ingest(database, new Set());
    for (const journal of Object.values(OVERLAY_OF)) ingest.remove({ journal, name: "" });
    for (const journal of ["shared", "personal"] as const) {
      const operations = steps.filter((step) => step.journal === journal).map(({ operation }) => operation);
      if (!header || operations.length === 0) continue;
      const change: Change = { ...header, format: FORMAT, id: OVERLAY_ID, clock: LIMITS.clock, operations };
      ingest.add({ journal: OVERLAY_OF[journal], name: "", stamp: "", reading: { change } });
    }
    return ingest.finish();
  });
}

function selectSources(database: Database): KnownSource[] {
  const found = new Map<string, KnownSource>();
  const imported = `SELECT source_path, source_tool, min(private) FROM memory_records
    WHERE source_path IS NOT NULL GROUP BY source_path`;
  for (const [path, tool, isPrivate] of database.rows<[string, string, number]>(imported))
    found.set(path, { path, tool, journal: isPrivate ? "personal" : "shared", followed: false, excluded: [] });

  // Shared records come last, so a personal one cannot decide how the team's memories are read.
  const records = `SELECT journal, header_json, json FROM source_records CROSS JOIN change_files ON key = file_key
    WHERE NOT waiting ORDER BY journal, clock, name, source_records.rowid`;
  for (const [journal, header, json] of database.rows<[JournalName, string, string]>(records)) {
    const { exclude = [], include = [], ...record } = JSON.parse(json) as SourceRecord;
    const excluded = [
      ...(found.get(record.path)?.excluded ?? []).filter(({ id }) => !include.includes(id)),
      ...exclude,
    ];
    found.set(record.path, { ...record, journal, excluded, header: JSON.parse(header) as ChangeHeader });
  }
  return [...found.values()].sort((a, b) => compareText(a.path, b.path));
}
