import { shortId } from "../../model/memories/vocabulary";
import { renderResumed } from "../threads/render";
import type { Turn } from "./prompt";
import type { ChatTurn } from "./turn";

const MAX_TURNS = 30;

/** The earlier questions and answers. An answer that rests on a memory which no longer holds is marked. */
export function historyOf({ roots, earlier }: ChatTurn): Promise<Turn[]> {
  const answered = earlier.filter(({ question, answer }) => question && answer).slice(-MAX_TURNS);
  const turns = answered.map(async ({ question = "", answer = "", cited = [] }) => {
    const notes = cited.map(async ({ root, memoryId: id }) => {
      const found = await roots
        .find(({ path }) => path === root)
        ?.call("getMemory", { id })
        .catch(() => undefined);
      const holds = found && found.memory.status !== "deprecated" && !found.memory.expired;
      return holds ? "" : `\n(Memory ${shortId(id)} no longer holds.)`;
    });
    return { question, answer: answer + (await Promise.all(notes)).join("") };
  });
  return Promise.all(turns);
}

/** The checkpoint that `/resume` picked up. It is read again for each turn, so that it says what has changed by now. */
export async function resumedBy({ roots, earlier }: ChatTurn) {
  const { root: path = "", thread, resumedAt } = earlier.findLast((trace) => trace.resumedAt !== undefined) ?? {};
  const root = roots.find((each) => each.path === path);
  const resumed = await root?.call("resumeThread", { thread, checkpoint: resumedAt }).catch(() => undefined);
  if (!root || !resumed) return undefined;
  const { goal, files } = resumed.checkpoint;
  return { notes: renderResumed(resumed), goal, files: files.map((file) => ({ root, path: file })) };
}
