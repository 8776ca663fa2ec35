import { compareText, distinct } from "../../base/lists";
import { anchorKey } from "../anchors/anchor";
import type { Pin } from "../changes/change";
import type { StoredMemory } from "../memories/memory";
import { highestOf, STATUSES } from "../memories/vocabulary";
import { isRetired, successionsOf, type MemoryRecord } from "./memory-record";
import { compareChanges } from "./order";

export interface Row {
  /** Its `supersededBy` is still a record's id, which may not be the id of the successor's row. */
  memory: StoredMemory;
  pins: Pin[];
  ageKey: string;
}

/** Of records with equal content, those that speak for the row, the one that lends its id first. */
export function speakingRecords(twins: MemoryRecord[]): MemoryRecord[] {
  const current = twins.filter((record) => !isRetired(record));
  return (current.length > 0 ? current : [...twins]).sort(
    (a, b) => Number(a.journal === "personal") - Number(b.journal === "personal") || compareText(a.ageKey, b.ageKey),
  );
}

/** The one row for records with equal content. */
export function rowOf(twins: MemoryRecord[]): Row | undefined {
  const records = speakingRecords(twins);
  const [lead] = records;
  if (!lead) return undefined;
  // Of a wording that was retired more than once, the latest retirement is the one that leads to today's memory.
  const successions = records.flatMap(successionsOf).sort((a, b) => compareChanges(a.change, b.change));
  const retirements = [...successions, ...records.flatMap((record) => record.deprecations)];
  const latest = (times: (string | null)[]) =>
    times
      .filter((time) => time !== null)
      .sort()
      .at(-1) ?? null;
  // The older twin must not hide the younger by being less important, a candidate or expired.
  const peers = records.filter(({ journal }) => journal === lead.journal).map(({ fields }) => fields);
  const memory: StoredMemory = {
    id: lead.id,
    ...lead.fields,
    priority: highestOf(peers),
    ttl: peers.some(({ ttl }) => !ttl) ? null : lead.fields.ttl,
    project: peers.every(({ project }) => project === lead.fields.project) ? lead.fields.project : null,
    status: isRetired(lead)
      ? "deprecated"
      : (STATUSES.findLast((status) => peers.some((fields) => fields.status === status)) ?? "active"),
    supersededBy: successions.at(-1)?.by ?? null,
    anchors: distinct(
      records.flatMap((record) => record.anchors),
      anchorKey,
    ),
    tags: [...new Set(records.flatMap((record) => record.tags))],
    metadata: Object.fromEntries(
      distinct(
        records.flatMap((record) => Object.entries(record.metadata)),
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
      records.flatMap((record) => record.pins),
      (pin) => pin.module,
    ),
    ageKey: lead.ageKey,
  };
}
