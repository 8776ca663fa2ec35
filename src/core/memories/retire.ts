import * as z from "zod";
import { commit, type Step } from "../changes/commit";
import { isRetired } from "../fold/memory-record";
import { nonEmpty } from "../objects";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import { reasonSchema } from "./fields";
import { findMemories, twinsOf } from "./lookup";
import type { Memory } from "./memory";
import { getMemories, present } from "./present";

const deprecationSchema = z.object({
  ids: z.array(z.string()),
  reason: reasonSchema.optional(),
  allowSecret: z.boolean().optional(),
});

/** Retires memories without a successor. They stay in the store, and apply to nothing. */
export function deprecateMemories(
  workspace: Workspace,
  input: z.input<typeof deprecationSchema>,
): { memories: Memory[] } {
  const { ids, reason, allowSecret } = validate(deprecationSchema, input);
  const memories = findMemories(workspace.store, ids);
  const steps = memories
    .flatMap((memory) => twinsOf(workspace.store, memory.content))
    .filter((record) => !isRetired(record))
    .map(({ id, journal }): Step => ({
      journal,
      operation: { op: "memory.deprecate", id, ...nonEmpty({ reason: reason || null }) },
    }));
  commit(workspace, steps, { allowSecret });
  return getMemories(workspace, memories);
}

/** Takes memories out of the store, and returns them as they were. The journal keeps them, so they can be restored. */
export function deleteMemories(workspace: Workspace, { ids }: { ids: string[] }): { memories: Memory[] } {
  const memories = findMemories(workspace.store, ids).map((memory) => present(workspace, memory));
  const steps = memories
    .flatMap((memory) => twinsOf(workspace.store, memory.content))
    .map(({ id, journal }): Step => ({ journal, operation: { op: "memory.delete", id } }));
  commit(workspace, steps);
  return { memories };
}
