import { anchorKey, type StoredAnchor } from "../anchors/anchor";
import type { ChangeHeader, Entry, JournalName, Link, MemoryFields, OperationNamed, Pin } from "../changes/change";
import type { Metadata, Provenance } from "../memories/fields";
import { formatGuard, type Guard } from "../memories/guard";
import { effectiveEntries, type EntryNamed, named, notUndone } from "./entries";
import { foldRegisters, type Registers } from "./registers";
import type { Supersession } from "./supersessions";

/** What the operations on one id add up to. */
export interface MemoryRecord extends Omit<Registers, "values"> {
  id: string;
  journal: JournalName;
  fields: MemoryFields;
  metadata: Metadata;
  anchors: StoredAnchor[];
  /** Whether it ever had an anchor. One that never had was meant for the whole project. */
  wasAnchored: boolean;
  tags: string[];
  guards: Guard[];
  pins: Pin[];
  links: Link[];
  provenance: Provenance;
  createdAt: string;
  updatedAt: string;
  lastVerified: string | null;
  /** Hashes of the warnings that people dismissed when they verified it. */
  accepted: string[];
  /** Sorts records by age, also within one change. */
  ageKey: string;
  deprecations: { change: ChangeHeader; time: string; reason?: string }[];
  supersessions: Supersession[];
  /** The deletions in force. */
  deletions: ChangeHeader[];
}

export const MEMORY_DEFAULTS: Omit<MemoryFields, "type" | "content"> = {
  title: null,
  status: "active",
  confidence: 0.75,
  priority: "normal",
  namespace: "rules",
  ttl: null,
  project: null,
};

/** Adding fields to a copy is several times slower than replacing them. */
const UNWRITTEN = { type: undefined, content: undefined, ...MEMORY_DEFAULTS };

/** Each metadata key is a field of its own, so that edits to different keys both hold. */
export const METADATA_PREFIX = "metadata.";

/** Undefined for an id that was never created, or that is forgotten. No supersession is marked void yet. */
export function foldMemory(all: Entry[]): MemoryRecord | undefined {
  const entries = effectiveEntries(all).filter(({ operation }) => operation.op.startsWith("memory."));
  if (named(all, "memory.forget").length > 0 || named(entries, "memory.redacted").length > 0) return undefined;
  const creations = named(entries, "memory.create");
  const [first] = creations;
  if (!first) return undefined;

  const { id, origin = {} } = first.operation;
  const edits = [...creations, ...named(entries, "memory.update")];
  const { values, heads, concurrentEdits } = foldRegisters(
    edits.map(({ change, operation }) => ({
      change,
      values: flattenFields(operation.set),
      replaces: operation.op === "memory.update" ? (operation.replaces ?? {}) : undefined,
    })),
  );
  const isCreating = (entry: Entry) => creations.some(({ change }) => change.id === entry.change.id);
  const retiredAt = (entry: Entry) => (isCreating(entry) && origin.deprecatedAt) || entry.change.time;
  const reinstatements = named(entries, "memory.reinstate");
  const createdAt = origin.createdAt ?? first.change.time;
  const { fields, metadata } = splitFields(values);
  const { anchors, tags, guards, pins, links, wasAnchored } = foldSets(edits);
  const verifications = named(entries, "memory.verify");

  // prettier-ignore
  return {
    id, journal: first.journal, fields, metadata, heads, concurrentEdits, anchors, tags, guards, pins, links, wasAnchored,
    provenance: origin.provenance ?? provenanceOf(first.change),
    createdAt,
    updatedAt: entries.findLast((entry) => !isCreating(entry))?.change.time ?? origin.updatedAt ?? createdAt,
    lastVerified: verifications.at(-1)?.change.time ?? origin.lastVerified ?? null,
    accepted: verifications.flatMap(({ operation }) => operation.accepts ?? []),
    ageKey: ageKeyOf(first, createdAt),
    deprecations: notUndone(named(entries, "memory.deprecate"), reinstatements).map((entry) => ({
      change: entry.change,
      time: retiredAt(entry),
      reason: entry.operation.reason,
    })),
    supersessions: notUndone(named(entries, "memory.supersede"), reinstatements).map((entry) => ({
      old: id,
      by: entry.operation.by,
      change: entry.change,
      position: entry.position,
      time: retiredAt(entry),
      reason: entry.operation.reason,
      void: false,
    })),
    deletions: notUndone(named(entries, "memory.delete"), named(entries, "memory.restore")).map(({ change }) => change),
  };
}

export function ageKeyOf({ change, position, operation }: Entry, createdAt: string): string {
  return [createdAt, pad(change.clock, 15), pad(position, 7), operation.id].join(" ");
}

export function successionsOf(record: MemoryRecord): Supersession[] {
  return record.supersessions.filter((supersession) => !supersession.void);
}

/** Retiring is an operation and not a field, so no edit of `status` on another branch can undo it. */
export function isRetired(record: MemoryRecord): boolean {
  return record.deprecations.length > 0 || successionsOf(record).length > 0;
}

export function isDeleted(record: MemoryRecord): boolean {
  return record.deletions.length > 0;
}

export function isCurrent(record: MemoryRecord): boolean {
  return !isDeleted(record) && !isRetired(record);
}

export function provenanceOf({ author, source }: Pick<ChangeHeader, "author" | "source">): Provenance {
  return {
    author: author.name,
    email: author.email,
    source: source.kind,
    branch: source.branch,
    commit: source.commit,
    agent: source.agent,
    thread: source.thread,
  };
}

export function flattenFields(set: OperationNamed<"memory.update">["set"] = {}): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [field, value] of Object.entries<unknown>(set))
    if (field !== "metadata" && value !== undefined) values[field] = value;
  for (const [key, value] of Object.entries(set.metadata ?? {})) values[METADATA_PREFIX + key] = value;
  return values;
}

function splitFields(values: Record<string, unknown>): Pick<MemoryRecord, "fields" | "metadata"> {
  const fields: Record<string, unknown> = { ...UNWRITTEN };
  const metadata: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(values)) {
    if (!field.startsWith(METADATA_PREFIX)) fields[field] = value;
    else if (value !== null) metadata[field.slice(METADATA_PREFIX.length)] = value;
  }
  // Each value passed the change schema, and a creation always has a type and content.
  return { fields: fields as MemoryFields, metadata: metadata as Metadata };
}

function foldSets(edits: EntryNamed<"memory.create" | "memory.update">[]) {
  const anchors = new Map<string, StoredAnchor>();
  const tags = new Set<string>();
  const guards = new Map<string, Guard>();
  const pins = new Map<string, Pin>();
  const links: Link[] = [];
  let wasAnchored = false;
  for (const { operation, change } of edits) {
    links.push(...(operation.add?.links ?? []));
    const remove = operation.op === "memory.update" ? operation.remove : undefined;
    remove?.anchors?.forEach((anchor) => anchors.delete(anchorKey(anchor)));
    remove?.tags?.forEach((tag) => tags.delete(tag));
    remove?.guards?.forEach((guard) => guards.delete(formatGuard(guard)));
    remove?.pins?.forEach((module) => pins.delete(module));
    operation.add?.anchors?.forEach((anchor) =>
      anchors.set(anchorKey(anchor), withCommit(anchor, change.source.commit)),
    );
    wasAnchored ||= anchors.size > 0;
    operation.add?.tags?.forEach((tag) => tags.add(tag));
    operation.add?.guards?.forEach((guard) => guards.set(formatGuard(guard), guard));
    operation.add?.pins?.forEach((pin) => pins.set(pin.module, pin));
  }
  return {
    anchors: [...anchors.values()],
    tags: [...tags],
    guards: [...guards.values()],
    pins: [...pins.values()],
    links,
    wasAnchored,
  };
}

function withCommit(anchor: StoredAnchor, commit?: string): StoredAnchor {
  const { snapshot } = anchor;
  return commit && snapshot?.hash && !snapshot.commit ? { ...anchor, snapshot: { ...snapshot, commit } } : anchor;
}

function pad(value: number, width: number): string {
  return String(value).padStart(width, "0");
}
