import * as vscode from "vscode";
import { HoldfastError, messageOf } from "../../base/errors";
import { oneLine } from "../../base/text/plain";
import { THREAD_LIMITS } from "../../model/checkpoint";
import { withoutLinks, type Services } from "../../../vscode/workspace/feature";
import { ask, review, showContext, task } from "./ask";
import { remember, resume, search, supersede, why } from "./commands";
import { readTurn, type ChatTurn, type Done, type Trace } from "../../../vscode/chat/turn";

const COMMANDS: Partial<Record<string, (turn: ChatTurn) => Promise<Done>>> = {
  context: showContext,
  search,
  remember,
  supersede,
  why,
  review,
  resume,
  task,
};

/** Answers one message, and saves the turn. */
export async function respond(
  services: Services,
  request: vscode.ChatRequest,
  history: vscode.ChatContext,
  output: Pick<ChatTurn, "token" | "reply">,
): Promise<vscode.ChatResult> {
  if (!vscode.workspace.isTrusted)
    throw new HoldfastError("restricted", "Holdfast gives no memories to a model in Restricted Mode.");
  const turn = { ...readTurn(services, request, history), ...output };
  const done = await (COMMANDS[request.command ?? ""] ?? ask)(turn);
  const { used, files, failure, ...trace } = done;
  if (failure) services.log.warn(oneLine(failure));
  const asked = [request.command && `/${request.command}`, turn.prompt].filter(Boolean).join(" ");
  const saved = await checkpoint(turn, asked || "/context", done).catch((error: unknown) => {
    services.log.warn(`The turn was not saved to its thread: ${messageOf(error)}`);
  });
  return { metadata: { ...trace, ...saved }, errorDetails: failure ? { message: withoutLinks(failure) } : undefined };
}

/** Saves the turn to the conversation's thread in its root, or to a new one if that is full or gone. */
async function checkpoint({ root, earlier }: ChatTurn, asked: string, done: Done): Promise<Trace> {
  if (done.resumedAt !== undefined || !root.hasStore) return {};
  const isHere = (each: { root: { path: string } }) => each.root.path === root.path;
  const notes = {
    agent: "@holdfast",
    progress: oneLine(
      `Asked: ${oneLine(asked, 500)}${done.answer ? ` Answered: ${done.answer}` : ""}`,
      THREAD_LIMITS.text,
    ),
    files: [...new Set(done.files?.filter(isHere).map(({ path }) => `./${path}`))].slice(0, THREAD_LIMITS.files),
    given: done.used?.filter(isHere).map(({ id }) => id),
  };
  const start = () => root.call("saveCheckpoint", { ...notes, goal: oneLine(asked, 300) });
  const thread = earlier.findLast((trace) => trace.thread && trace.root === root.path)?.thread;
  const saved = await (thread ? root.call("saveCheckpoint", { ...notes, thread }).catch(start) : start());
  return { root: root.path, thread: saved.thread };
}
