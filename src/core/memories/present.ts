import type { Workspace } from "../workspace";
import { rivalsOf } from "./disputes";
import { isExpired } from "./expiry";
import { findMemory } from "./lookup";
import type { Memory, StoredMemory } from "./memory";

/** Adds what is computed on reading. Every memory that leaves the core passes through here. */
export function present(workspace: Workspace, memory: StoredMemory): Memory {
  return {
    ...memory,
    expired: isExpired(workspace, memory),
    disputedWith: rivalsOf(workspace.store, memory.id),
  };
}

export function getMemory(workspace: Workspace, { id }: { id: string }): { memory: Memory } {
  return { memory: present(workspace, findMemory(workspace.store, id)) };
}

export function getMemories(workspace: Workspace, memories: { id: string }[]): { memories: Memory[] } {
  return { memories: memories.map(({ id }) => getMemory(workspace, { id }).memory) };
}
