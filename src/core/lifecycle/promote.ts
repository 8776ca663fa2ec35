import { commit } from "../changes/commit";
import { HoldfastError } from "../errors";
import { speakingRecords } from "../fold/row";
import { editSteps } from "../memories/edit";
import { findMemories, twinsOf } from "../memories/lookup";
import type { Memory } from "../memories/memory";
import { getMemories, present } from "../memories/present";
import { shortId } from "../memories/vocabulary";
import type { Workspace } from "../workspace";
import { BANDS } from "./standing";

/** Makes candidates active and active memories stable, for everyone, with at least the confidence of that band. */
export function promoteMemories(workspace: Workspace, { ids }: { ids: string[] }): { memories: Memory[] } {
  const { store } = workspace;
  const memories = findMemories(store, ids);
  const steps = memories.flatMap((memory) => {
    if (memory.status === "deprecated")
      throw new HoldfastError("invalid", `Memory ${shortId(memory.id)} is retired, so it cannot be promoted.`);
    const status = present(workspace, memory).status === "candidate" ? "active" : "stable";
    const confidence = Math.max(memory.confidence, BANDS[status].confidence);
    return editSteps(speakingRecords(twinsOf(store, memory.content)), { fields: { status, confidence } });
  });
  commit(workspace, steps);
  return getMemories(workspace, memories);
}
