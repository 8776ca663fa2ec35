import { compareText, distinct } from "../../base/lists";
import { anchorKey } from "../anchors/anchor";
import type { Pin } from "../changes/change";
import { distinctGuards } from "../memories/guard";
import type { StoredMemory } from "../memories/memory";
import { highestOf, STATUSES } from "../memories/vocabulary";
import { isRetired, type MemoryRecord, successionsOf } from "./memory-record";
import { compareChanges } from "./order";

export interface Row {
  /** Its `supersededBy` is still a record's id, which may not be the id of the successor's row. */
  memory: StoredMemory;
  pins: Pin[];
  ageKey: string;
}

/**
 * The records with equal content that make up their row: the current ones, or else all. The first gives the row its id.
 */
export function recordsOfRow(duplicates: MemoryRecord[]): MemoryRecord[] {
  const current = duplicates.filter((record) => !isRetired(record));
  return (current.length > 0 ? current : [...duplicates]).sort(
    (a, b) => Number(a.journal === "personal") - Number(b.journal === "personal") || compareText(a.ageKey, b.ageKey),
  );
}

/** The one row for records with equal content. */
export function rowOf(duplicates: MemoryRecord[]): Row | undefined {
  const records = recordsOfRow(duplicates);
  const [lead] = records;
  if (!lead) return undefined;
  // `flatMap` is slow, and nearly every row has one record.
  const all = <Member>(membersOf: (record: MemoryRecord) => Member[]) =>
    records.length === 1 ? membersOf(lead) : records.flatMap(membersOf);
  // Of a wording that was retired more than once, the latest retirement is the one that leads to today's memory.
  const successions = all(successionsOf).sort((a, b) => compareChanges(a.change, b.change));
  const retirements = [...successions, ...all((record) => record.deprecations)];
  const latest = (times: (string | null)[]) =>
    times
      .filter((time) => time !== null)
      .sort()
      .at(-1) ?? null;
  // When two records have equal content, the row takes the higher priority and status, and expires only if both do.
  const peers = records.filter(({ journal }) => journal === lead.journal).map(({ fields }) => fields);
  const { type, content, title, confidence, namespace } = lead.fields;
  const memory: StoredMemory = {
    id: lead.id,
    type,
    content,
    title,
    confidence,
    namespace,
    priority: highestOf(peers),
    ttl: peers.some(({ ttl }) => !ttl) ? null : lead.fields.ttl,
    project: peers.every(({ project }) => project === lead.fields.project) ? lead.fields.project : null,
    status: isRetired(lead)
      ? "deprecated"
      : (STATUSES.findLast((status) => peers.some((fields) => fields.status === status)) ?? "active"),
    supersededBy: successions.at(-1)?.by ?? null,
    // Anchors add up, so a record that applies everywhere makes the row apply everywhere.
    anchors: records.some(({ journal, wasAnchored }) => journal === lead.journal && !wasAnchored)
      ? []
      : distinct(
          all((record) => record.anchors),
          anchorKey,
        ),
    tags: [...new Set(all((record) => record.tags))],
    guards: distinctGuards(all((record) => record.guards)),
    metadata: Object.fromEntries(
      distinct(
        all((record) => Object.entries(record.metadata)),
        ([key]) => key,
      ),
    ),
    private: lead.journal === "personal",
    provenance: lead.provenance,
    createdAt: lead.createdAt,
    updatedAt: latest(records.map((record) => record.updatedAt)) ?? lead.updatedAt,
    deprecatedAt: latest(retirements.map((retirement) => retirement.time)),
    lastVerified: latest(records.map((record) => record.lastVerified)),
  };
  return {
    memory,
    pins: distinct(
      all((record) => record.pins),
      (pin) => pin.module,
    ),
    ageKey: lead.ageKey,
  };
}
