import { distinct } from "../../core/base/lists";
import { successionsOf } from "../../core/model/fold/memory-record";
import type { StoredMemory } from "../../core/model/memories/memory";
import type { MemoryRows, Records } from "../../core/ports/memories";
import { recordsWithContent } from "../../core/read/memories/lookup";

/**
 * The current memories that an id leads to. `known` holds the answers so far. Every id on an unbranched stretch of a
 * chain has the same answer, so listing a chain of n memories takes n steps, and not n squared.
 */
export function findCurrentVersions(
  lookups: { memories: Pick<MemoryRows, "get">; records: Records },
  id: string,
  known: Map<string, StoredMemory[]>,
): StoredMemory[] {
  const found: StoredMemory[] = [];
  const reached = new Set([id]);
  const unbranched: string[] = [];
  for (const next of reached) {
    if (reached.size === unbranched.length + 1 && found.length === 0) unbranched.push(next);
    const answer = known.get(next);
    const memory = answer ? undefined : lookups.memories.get(next);
    if (answer) found.push(...answer);
    else if (memory && memory.status !== "deprecated") found.push(memory);
    else {
      const records = memory ? recordsWithContent(lookups, memory.content) : [lookups.records.get(next) ?? []].flat();
      for (const { by } of records.flatMap(successionsOf)) reached.add(by);
    }
  }
  const current = distinct(found, (memory) => memory.id);
  for (const each of unbranched) known.set(each, current);
  return current;
}
