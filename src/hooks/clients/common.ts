import { defined, isEmpty } from "../../core/base/objects";
import type { Tools } from "../../core/model/agent-tools";
import { type Action, type HookEvent, type Payload, textIn } from "../event";
import { filesOfPrompt } from "../shell";
import { readToolCall } from "../tools";

/** What the clients' event names come down to. */
const STEPS: [RegExp, string][] = [
  [/^(session|subagent)start$/i, "start"],
  [/^(userpromptsubmit(ted)?|beforeagent)$/i, "prompt"],
  [/^(pretooluse|beforetool)$/i, "before"],
  [/^(posttooluse|aftertool)$/i, "after"],
  [/^(pre|post)compact$/i, "compaction"],
  [/^(stop|agentstop|afteragent)$/i, "stop"],
];

/** A payload's fields, under names that all clients share. */
export interface Fields {
  name?: string;
  session?: string;
  subagent?: string;
  cwd?: string;
  tool?: string;
  input?: unknown;
  /** What the client says of a tool call that has ended. */
  result?: () => unknown;
  prompt?: string;
  /** Why a session starts. */
  source?: string;
  isRepeat?: boolean;
}

export interface Reading {
  tools: Tools;
  /** The client delivers the context from after a tool late or not at all, so a file's memories go before it. */
  tellsBefore?: boolean;
}

export function eventsOf(fields: Fields, actions: Action[]): HookEvent[] {
  const { name, session, subagent, cwd } = fields;
  if (!name || !session || !cwd) throw new Error("The payload lacks the event's name, the session or the folder.");
  return actions.map((action) => ({ session, subagent, cwd, action }));
}

export function actionsOf(fields: Fields, { tools, tellsBefore = false }: Reading): Action[] {
  const { name = "", subagent, cwd = "", tool = "", input, result = () => undefined, prompt = "", source } = fields;
  const step = STEPS.find(([pattern]) => pattern.test(name))?.[1];
  if (step === "before" || step === "after") {
    const call = { name: tool, input, cwd, ...(step === "after" && { result }) };
    const { actions, paths } = readToolCall(tools, call);
    return paths.length > 0 && tellsBefore === (step === "before") ? [...actions, { kind: "files", paths }] : actions;
  }
  if (step === "start") return [{ kind: "start", isFresh: source === "compact" || source === "clear" }];
  if (step === "compaction") return [{ kind: "compaction" }];
  // The main agent's stop covers a subagent's changes.
  if (step === "stop") return subagent ? [] : [{ kind: "stop", isRepeat: fields.isRepeat ?? false }];
  // A prompt can be a client's own notice, or start with what an earlier hook added.
  const text = prompt
    .replace(/<(hook_context|task-notification)>[^]*?<\/\1>|^Holdfast: .*\n(`{3,})[^]*?\n\2/gm, "")
    .trim();
  if (step !== "prompt" || !text) return [];
  const paths = filesOfPrompt(text, cwd);
  return [{ kind: "prompt", text, ...(paths.length > 0 && { paths }) }];
}

/** For a client whose payloads need no more than that. */
export function readFields(fields: Fields, tools: Tools): HookEvent[] {
  return eventsOf(fields, actionsOf(fields, { tools }));
}

/** Claude Code's field names, which Codex, Gemini CLI and Cursor have too. */
export function snakeCaseFields(payload: Payload): Fields {
  return {
    name: textIn(payload, "hook_event_name"),
    session: textIn(payload, "session_id"),
    subagent: textIn(payload, "agent_id"),
    cwd: textIn(payload, "cwd"),
    tool: textIn(payload, "tool_name"),
    input: payload.tool_input,
    result: () => payload.tool_response ?? payload.tool_result ?? payload.tool_output,
    prompt: textIn(payload, "prompt"),
    source: textIn(payload, "source"),
    isRepeat: payload.stop_hook_active === true,
  };
}

/** Undefined if it has no fields, so that nothing is printed. */
export function output(fields: object): object | undefined {
  return isEmpty(defined(fields)) ? undefined : defined(fields);
}
