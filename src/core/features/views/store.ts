import type { MemoryFilter } from "../../model/memories/filter";
import { listPinned } from "../../read/memories/list";
import type { Memory } from "../../model/memories/memory";
import { listLibrary, type Library, type Shelved } from "../../read/memories/library";
import { listRestorable, type Restorable } from "../recovery/restore";
import type { Workspace } from "../../ports/workspace";

const MOST_LISTED = 500;

/** What there is for a command to act on. */
export function viewContents({ store, evidence, threads }: Workspace) {
  const hasAny = (filter: MemoryFilter) => store.list(filter, 1).memories.length > 0;
  return {
    hasMemories: hasAny({ includeSuperseded: true }),
    hasPrivate: hasAny({ onlyPrivate: true }),
    hasModules: store.modules().length > 0,
    hasEvidence: evidence.sources().length > 0,
    hasThreads: threads.hasAny(),
  };
}

export function viewPinned(
  workspace: Workspace,
  { limit = MOST_LISTED, ...input }: { module: string; filter: MemoryFilter; limit?: number },
): { memories: Memory[] } {
  return { memories: listPinned(workspace, input).memories.slice(0, limit) };
}

export function viewLibrary(
  workspace: Workspace,
  input: { namespace: Library },
): { memories: Shelved[]; total: number } {
  const { memories } = listLibrary(workspace, input);
  return { memories: memories.slice(0, MOST_LISTED), total: memories.length };
}

/** The latest. */
export function viewRestorable(workspace: Workspace): { restorable: Restorable[]; total: number } {
  const { restorable } = listRestorable(workspace);
  return { restorable: restorable.slice(0, MOST_LISTED), total: restorable.length };
}
