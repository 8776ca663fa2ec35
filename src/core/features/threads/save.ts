import * as z from "zod";
import { HoldfastError } from "../../base/errors";
import { enforceLimit } from "../../base/limits";
import { distinct } from "../../base/lists";
import { validate } from "../../base/validate";
import { serializeChange } from "../../model/changes/change";
import { isDeeperThan } from "../../model/changes/read";
import { type Checkpoint, checkpointSchema, notesSchema, THREAD_LIMITS } from "../../model/checkpoint";
import { hashContent, idSchema, nameSchema } from "../../model/memories/fields";
import type { Ports } from "../../ports/workspace";
import { workspacePath } from "../../read/anchors/workspace-path";
import { findMemoryOrProposal } from "../../read/proposals/lookup";
import { checkpointsIn, findThread, pruneThreads } from "./threads";

const inputSchema = notesSchema.extend({
  /** The thread to continue. */
  thread: z.string().optional(),
  /** Without `thread`: the id to use, whether or not that thread exists yet. */
  threadId: idSchema.optional(),
  agent: nameSchema.optional(),
  memories: z.array(z.string()).max(THREAD_LIMITS.memories).default([]),
  /** Memories that were handed over. Unlike `memories`, one that has gone since is no error. */
  given: z.array(z.string()).default([]),
  from: z.string().optional(),
});

/** Adds a checkpoint to a thread, or starts one. The goal carries over until it is given again. */
export function saveCheckpoint(
  workspace: Ports<"files" | "memories" | "newId" | "now" | "proposals" | "records" | "threads">,
  input: z.input<typeof inputSchema>,
): { thread: string; checkpoint: Checkpoint } {
  const { files } = workspace;
  const { thread, threadId, given, from, ...notes } = validate(inputSchema, input);
  if (isDeeperThan(notes.state, 16)) throw new HoldfastError("limit", "state: is nested more than 16 levels deep.");
  enforceLimit("state", Buffer.byteLength(JSON.stringify(notes.state ?? {})), THREAD_LIMITS.stateBytes, "bytes");
  const id = thread === undefined ? (threadId ?? workspace.newId()) : findThread(workspace, thread);
  const latest = checkpointsIn(workspace, id, 3).at(-1);
  if (!latest && !notes.goal) throw new HoldfastError("invalid", "A new thread needs a goal.");
  const number = (latest?.number ?? 0) + 1;
  enforceLimit("This thread", number, THREAD_LIMITS.checkpoints, "checkpoints");

  const memories = [
    ...notes.memories.map((prefix) => findMemoryOrProposal(workspace, prefix)),
    ...given.flatMap((each) => workspace.memories.get(each) ?? []),
  ];
  const checkpoint = validate(checkpointSchema, {
    ...notes,
    format: 1,
    id: workspace.newId(),
    number,
    time: workspace.now().toISOString(),
    goal: notes.goal || latest?.goal,
    files: notes.files.map((file) => workspacePath(files, file, from)),
    memories: distinct(memories, (memory) => memory.id)
      .slice(0, THREAD_LIMITS.memories)
      .map((memory) => ({ id: memory.id, wording: wordingOf(memory.content) })),
  });
  workspace.threads.append(id, checkpoint, serializeChange(checkpoint));
  if (!latest) pruneThreads(workspace);
  return { thread: id, checkpoint };
}

export function wordingOf(content: string): string {
  return hashContent(content).slice(0, 8);
}
