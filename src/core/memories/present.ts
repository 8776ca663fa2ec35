import { placeOf } from "../anchors/anchor";
import { openConflictsOf } from "../conflicts/links";
import { followAll } from "../following/follow";
import { statusByUse, weightOf } from "../lifecycle/standing";
import { findMemoryOrProposal } from "../proposals/lookup";
import type { Workspace } from "../workspace";
import { rivalsOf } from "./disputes";
import { isExpired } from "../lifecycle/expiry";
import { currentVersions } from "./lookup";
import type { Memory, StoredMemory } from "./memory";

/** Adds what is computed on reading. Every memory that leaves the core passes through here. */
export function present(workspace: Workspace, memory: StoredMemory, anchors = memory.anchors.map(placeOf)): Memory {
  return {
    ...memory,
    anchors,
    ...(memory.supersededBy && { current: currentVersions(workspace.store, memory.id)[0]?.id }),
    status: memory.proposal
      ? memory.status
      : statusByUse(memory.status, memory.confidence, () => workspace.activity.uses(memory.id)),
    weight: weightOf(memory, workspace.now()),
    expired: isExpired(workspace, memory),
    conflictsWith: openConflictsOf(workspace, memory),
    disputedWith: rivalsOf(workspace.store, memory.id),
  };
}

/** With its anchors as they stand in the working tree. */
export function presentFollowed(workspace: Workspace, memory: StoredMemory, existing?: string): Memory {
  return present(
    workspace,
    memory,
    followAll(workspace, memory.anchors, existing).map(({ now }) => now),
  );
}

export function getMemory(workspace: Workspace, { id }: { id: string }): { memory: Memory } {
  return { memory: presentFollowed(workspace, findMemoryOrProposal(workspace.store, id)) };
}

export function getMemories(workspace: Workspace, memories: { id: string }[]): { memories: Memory[] } {
  return { memories: memories.map(({ id }) => getMemory(workspace, { id }).memory) };
}
