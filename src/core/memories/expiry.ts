import type { Workspace } from "../workspace";
import type { StoredMemory } from "./memory";

const DAY = 86_400_000;

type Expirable = Pick<StoredMemory, "id" | "ttl" | "createdAt" | "updatedAt" | "lastVerified">;

/** Computed on each read and never written, so that the passing of time changes no file. */
export function isExpired(workspace: Workspace, memory: Expirable): boolean {
  const { maxAgeDays, maxIdleDays } = memory.ttl ?? {};
  const daysSince = (time: string | Date) => (workspace.now().getTime() - new Date(time).getTime()) / DAY;
  if (maxAgeDays !== undefined && daysSince(memory.lastVerified ?? memory.createdAt) > maxAgeDays) return true;
  if (maxIdleDays === undefined) return false;
  return Math.min(daysSince(memory.updatedAt), daysSince(workspace.activity.lastSeen(memory.id))) > maxIdleDays;
}

/** Restarts the idle time of memories that were opened, hovered or given to a model. Looking revives none. */
export function markSeen(workspace: Workspace, { ids }: { ids: string[] }): void {
  for (const id of ids) {
    const memory = workspace.store.memory(id);
    if (memory?.ttl?.maxIdleDays !== undefined && !isExpired(workspace, memory)) workspace.activity.markSeen(memory.id);
  }
}
