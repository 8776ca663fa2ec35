import { DAY } from "../../base/time";
import type { StoredMemory } from "../../model/memories/memory";
import type { Ports } from "../../ports/workspace";

type Expirable = Pick<StoredMemory, "id" | "ttl" | "createdAt" | "updatedAt" | "lastVerified">;

/** Computed on each read and never written, so that the passing of time changes no file. */
export function isExpired(workspace: Ports<"activity" | "now">, memory: Expirable): boolean {
  return memory.ttl !== null && (expiryOf(workspace, memory)?.time ?? Infinity) < workspace.now().getTime();
}

/** When the first of its limits is reached, in milliseconds. */
export function expiryOf(
  workspace: Ports<"activity">,
  memory: Expirable,
): { time: number; limit: "age" | "idle" } | undefined {
  const { maxAgeDays = Infinity, maxIdleDays } = memory.ttl ?? {};
  const byAge = Date.parse(memory.lastVerified ?? memory.createdAt) + maxAgeDays * DAY;
  const byIdling =
    maxIdleDays === undefined
      ? Infinity
      : Math.max(Date.parse(memory.updatedAt), workspace.activity.lastSeen(memory.id).getTime()) + maxIdleDays * DAY;
  if (byIdling < byAge) return { time: byIdling, limit: "idle" };
  return byAge < Infinity ? { time: byAge, limit: "age" } : undefined;
}

/** Restarts the idle time of memories that were hovered. An expired memory stays expired. */
export function markSeen(workspace: Ports<"activity" | "memories" | "now">, { ids }: { ids: string[] }): void {
  for (const memory of ids.flatMap((id) => workspace.memories.get(id) ?? []))
    if (memory.ttl?.maxIdleDays !== undefined && !isExpired(workspace, memory)) workspace.activity.markSeen(memory.id);
}

/** A use is a place in a pack, or an explicit open. */
export function countUses(
  workspace: Ports<"activity" | "now">,
  memories: (Expirable & Pick<StoredMemory, "proposal">)[],
): void {
  workspace.activity.use(
    memories.filter((memory) => !memory.proposal && !isExpired(workspace, memory)).map(({ id }) => id),
  );
}
