import * as z from "zod";
import { anchorInputSchema } from "../anchors/schema";
import { commit, type Step } from "../changes/commit";
import { HoldfastError } from "../errors";
import { speakingRecords } from "../fold/row";
import { follow } from "../following/follow";
import { recapture, replaceAnchors } from "../following/reanchor";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import { parseAnchors } from "../memories/details";
import { editSteps } from "../memories/edit";
import { findMemories, twinsOf } from "../memories/lookup";
import type { Memory } from "../memories/memory";
import { getMemories } from "../memories/present";
import { shortId } from "../memories/vocabulary";

const GAIN = 0.05;
const CEILING = 0.95;

const inputSchema = z.object({
  ids: z.array(z.string()),
  /** If given, these take the place of the anchors that are missing. An empty list just drops those. */
  anchors: z.array(anchorInputSchema).optional(),
  from: z.string().optional(),
});

/** Records that memories are still true of the code as it is now. */
export function verifyMemories(workspace: Workspace, input: z.input<typeof inputSchema>): { memories: Memory[] } {
  const { store } = workspace;
  const { ids, anchors, from } = validate(inputSchema, input);
  const memories = findMemories(store, ids);
  const addAnchors = parseAnchors(workspace, anchors, from);
  const steps = memories.flatMap(({ id, content, status, confidence }): Step[] => {
    if (status === "deprecated")
      throw new HoldfastError("invalid", `Memory ${shortId(id)} is retired, so it cannot be verified.`);
    const records = speakingRecords(twinsOf(store, content));
    const raised = Math.max(confidence, Math.min(CEILING, Math.round((confidence + GAIN) * 1e6) / 1e6));
    return [
      ...replaceAnchors(records, (anchor) => {
        const now = follow(workspace, anchor);
        if (now.state === "missing") return anchors ? undefined : anchor;
        return recapture(workspace, anchor, now);
      }),
      ...editSteps(records, { fields: { confidence: raised }, addAnchors }),
      ...records.map((record): Step => ({
        journal: record.journal,
        operation: { op: "memory.verify", id: record.id },
      })),
    ];
  });
  commit(workspace, steps);
  return getMemories(workspace, memories);
}
