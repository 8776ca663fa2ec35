import { anchorKey, isInFile, type StoredAnchor } from "../anchors/anchor";
import { named } from "../fold/entries";
import { isDeleted, type MemoryRecord } from "../fold/memory-record";
import { compareEntries } from "../fold/order";
import { hashContent } from "../memories/fields";
import type { Store } from "../store";

/** A memory that came from a rule file, with what importing did to it told apart from what people did. */
export interface Imported {
  record: MemoryRecord;
  /** The rule as it read in the file. */
  content: string;
  /** The last that an import gave it. */
  status?: string;
  type?: string;
  anchors: StoredAnchor[];
  /** An import deprecated or superseded it, whatever people did afterwards. */
  wasRetired: boolean;
  successors: string[];
  /** A person reworded, retired or deleted it. */
  isOverruled: boolean;
}

/** The same in every clone, so that two people who import one file make one memory. A rule that returns is a new `round`. */
export function ruleId(path: string, content: string, round: number): string {
  return hashContent(`rule\0${path}\0${content}\0${round}`).slice(0, 32);
}

export function importedAs(store: Store, id: string): Imported | undefined {
  const record = store.record(id);
  if (!record) return undefined;
  const entries = store
    .history(id)
    .filter(({ change }) => change.source.kind === "import")
    .sort(compareEntries);
  const writes = named(entries, "memory.create", "memory.update").map(({ operation }) => operation);
  const anchors = new Map<string, StoredAnchor>();
  for (const write of writes) {
    if (write.op === "memory.update") write.remove?.anchors?.forEach((anchor) => anchors.delete(anchorKey(anchor)));
    write.add?.anchors?.forEach((anchor) => anchors.set(anchorKey(anchor), anchor));
  }
  const content = writes[0]?.set?.content ?? record.fields.content;
  const retirements = [...record.deprecations, ...record.supersessions];
  return {
    record,
    content,
    status: writes.findLast(({ set }) => set?.status)?.set?.status,
    type: writes[0]?.set?.type,
    anchors: [...anchors.values()],
    wasRetired: named(entries, "memory.deprecate", "memory.supersede").length > 0,
    successors: named(entries, "memory.supersede").map(({ operation }) => operation.by),
    isOverruled:
      isDeleted(record) ||
      record.fields.content !== content ||
      retirements.some(({ change }) => change.source.kind !== "import"),
  };
}

/** Lines drift, and are followed, so a place in a file counts as that file. */
export function placeKey(anchor: StoredAnchor): string {
  return `${isInFile(anchor) ? "code" : anchor.kind === "glob" ? "glob" : "path"} ${anchor.path.replace(/\/$/, "")}`;
}

export function without(anchors: StoredAnchor[], others: StoredAnchor[]): StoredAnchor[] {
  const keys = new Set(others.map(placeKey));
  return anchors.filter((anchor) => !keys.has(placeKey(anchor)));
}
