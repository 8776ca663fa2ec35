import type { Link } from "../changes/change";
import { isExpired } from "../memories/expiry";
import type { StoredMemory } from "../memories/memory";
import type { Store } from "../store";
import type { Workspace } from "../workspace";
import { contradiction } from "./judge";

export interface OpenConflict {
  id: string;
  reason: string;
}

/** What has been recorded between the memory with this content and others, by their ids. "Keep both" outweighs a flag. */
export function linkedTo(store: Store, content: string): Map<string, Link["kind"]> {
  const links = new Map<string, Link["kind"]>();
  for (const { to, kind } of store.linksOf(content)) if (links.get(to) !== "compatible") links.set(to, kind);
  return links;
}

/** The flagged conflicts that nobody has settled. Retiring either memory, or rewording it, settles one too. */
export function openConflictsOf(workspace: Workspace, memory: StoredMemory): OpenConflict[] {
  const { store, files } = workspace;
  if (memory.status === "deprecated") return [];
  return [...linkedTo(store, memory.content)].flatMap(([id, kind]) => {
    const other = kind === "conflicts" && id !== memory.id ? store.memory(id) : undefined;
    if (!other || other.status === "deprecated" || isExpired(workspace, other)) return [];
    // Both sides are judged in one order, so that each shows the mark or neither does.
    const [old, fresh] = other.createdAt + other.id < memory.createdAt + memory.id ? [other, memory] : [memory, other];
    const finding = contradiction(old, fresh, files.ignoreCase) ?? contradiction(fresh, old, files.ignoreCase);
    return finding && finding.score >= STILL_IN_CONFLICT ? [{ id, reason: finding.reason }] : [];
  });
}

/** Lower than any useful threshold, because the writer's setting is not known here. */
const STILL_IN_CONFLICT = 0.3;
