import { ambiguousId, HoldfastError } from "../../base/errors";
import { distinct } from "../../base/lists";
import { isDeleted, type MemoryRecord } from "../../model/fold/memory-record";
import { rowOf } from "../../model/fold/row";
import type { StoredMemory } from "../../model/memories/memory";
import { shortId } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";

/** The memory that an id, or a unique prefix of one, belongs to. */
export function findMemory(workspace: Ports<"memories" | "proposals" | "records">, prefix: string): StoredMemory {
  const records = recordsWithPrefix(workspace, prefix);
  const memory = workspace.memories.get(
    onlyOne(
      prefix,
      records.filter((record) => !isDeleted(record)),
    )?.id ?? "",
  );
  if (memory) return memory;
  throw records.length > 0
    ? new HoldfastError("not-found", `Memory ${prefix} was deleted. Restore brings it back.`)
    : notFound(workspace, prefix);
}

export function findMemories(
  workspace: Ports<"memories" | "proposals" | "records">,
  prefixes: string[],
): StoredMemory[] {
  return distinct(
    prefixes.map((prefix) => findMemory(workspace, prefix)),
    (memory) => memory.id,
  );
}

/** Like `findMemory`, but a deleted memory is found too. */
export function findRecord(workspace: Ports<"proposals" | "records">, prefix: string): MemoryRecord {
  const record = onlyOne(prefix, recordsWithPrefix(workspace, prefix));
  if (!record) throw notFound(workspace, prefix);
  return record;
}

/** The records, not deleted, that have this content and so share a row. */
export function recordsWithContent(workspace: Ports<"records">, content: string): MemoryRecord[] {
  return workspace.records.withContent(content).filter((record) => !isDeleted(record));
}

/** Whether an id is that of a private record whose row is shared. Whoever gives it may think the row is private. */
export function namesPrivateDuplicate(workspace: Ports<"memories" | "proposals" | "records">, prefix: string): boolean {
  return (
    !findMemory(workspace, prefix).private &&
    recordsWithPrefix(workspace, prefix).every(({ journal }) => journal === "personal")
  );
}

/**
 * A memory as the team sees it. A private duplicate can give a row its anchors or id, so the row is rebuilt from shared
 * records.
 */
export function sharedView(workspace: Ports<"records">, { content }: StoredMemory): StoredMemory | undefined {
  return rowOf(recordsWithContent(workspace, content).filter(({ journal }) => journal === "shared"))?.memory;
}

export function idPrefix(text: string): string {
  const start = text.trim().toLowerCase();
  if (/^[0-9a-f]{1,32}$/.test(start)) return start;
  throw new HoldfastError("invalid", `${JSON.stringify(text.slice(0, 40))} is not an id, or the start of one.`);
}

function recordsWithPrefix(workspace: Ports<"records">, prefix: string): MemoryRecord[] {
  return workspace.records.findIds(idPrefix(prefix)).flatMap((id) => workspace.records.get(id) ?? []);
}

function onlyOne(prefix: string, records: MemoryRecord[]): MemoryRecord | undefined {
  const different = distinct(records, (record) => record.fields.content);
  if (different.length <= 1) return different[0];
  const examples = different.slice(0, 3).map(({ id }) => (prefix.length < 8 ? shortId(id) : id));
  throw ambiguousId(prefix, examples);
}

function notFound(workspace: Ports<"proposals">, prefix: string): HoldfastError {
  if (workspace.proposals.get(workspace.proposals.findIds(idPrefix(prefix))[0] ?? "")?.state === "waiting")
    return new HoldfastError("invalid", `${prefix} is a proposal, which a person must first approve or reject.`);
  return new HoldfastError("not-found", `No memory has the id ${prefix}.`);
}
