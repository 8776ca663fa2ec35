import { commit } from "../../write/commit";
import { HoldfastError } from "../../base/errors";
import { speakingRecords } from "../../model/fold/row";
import { editSteps } from "../../write/memories/edit";
import { findMemories, twinsOf } from "../../read/memories/lookup";
import type { Memory } from "../../model/memories/memory";
import { getMemories, present } from "../../read/memories/present";
import { shortId } from "../../model/memories/vocabulary";
import type { Workspace } from "../../ports/workspace";
import { BANDS } from "../../model/memories/standing";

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
