import { defined } from "../../core/base/objects";
import { AGENT_TOOLS, kindOfTool } from "../../core/model/agent-tools";
import { type Action, asPayload, type Client, listIn, textIn } from "../event";
import { nativePath } from "../tools";
import { actionsOf, eventsOf, output, readFields, snakeCaseFields } from "./common";
import { claudeCode, sendBackOf } from "./terminal";

// The agents that run in an editor.

export const vscode: Client = {
  reader: "vscode",
  showsNotices: true,
  read(payload) {
    const fields = {
      ...snakeCaseFields(payload),
      name: textIn(payload, "hook_event_name", "hookEventName"),
      session: textIn(payload, "session_id", "sessionId"),
      cwd: textIn(payload, "cwd") ?? process.cwd(),
    };
    const { name, subagent, tool = "" } = fields;
    const actions = actionsOf(fields, { tools: AGENT_TOOLS.vscode, tellsBefore: true });
    // Its subagents' tool calls are unmarked. One's id is that of the call that started it.
    const [call = ""] = (textIn(payload, "tool_use_id") ?? "").split("__vscode");
    const hasReturned = name === "PostToolUse" && kindOfTool(AGENT_TOOLS.vscode, tool) === "subagent";
    if (name === "SubagentStart") actions.unshift({ kind: "delegation", id: subagent ?? "", state: "starting" });
    if (name === "SubagentStop" || hasReturned)
      actions.push({ kind: "delegation", id: subagent ?? call, state: "over" });
    return eventsOf(fields, actions);
  },
  write: ({ sendBack, ...rest }, payload) =>
    output({
      ...claudeCode.write(rest, payload),
      ...(sendBack && { hookSpecificOutput: { hookEventName: "Stop", ...sendBackOf(sendBack) } }),
    }),
};

/** Written from the hook runner in @cursor/sdk 1.5.3, and not run. */
export const cursor: Client = {
  reader: "cursor",
  showsNotices: false,
  read(payload) {
    const [root] = listIn(payload, "workspace_roots");
    const fields = {
      ...snakeCaseFields(payload),
      session: textIn(payload, "conversation_id", "session_id"),
      subagent: textIn(payload, "parent_tool_call_id"),
      cwd: nativePath(textIn(payload, "cwd") || (textIn({ root }, "root") ?? "")),
      isRepeat: Number(payload.loop_count) > 0 || (payload.status ?? "completed") !== "completed",
      // Whether its model is shown the context of a prompt is not known.
      prompt: undefined,
    };
    return readFields(fields, AGENT_TOOLS.cursor);
  },
  // An answer that is not JSON blocks the action. For a write, the model is shown the user's message.
  write: ({ context, denial, sendBack }) =>
    defined({
      additional_context: context,
      followup_message: sendBack,
      ...(denial && { permission: "deny", user_message: denial, agent_message: denial }),
    }),
};

export const cline: Client = {
  reader: "cline",
  showsNotices: false,
  read(payload, name) {
    const details = asPayload(payload.preToolUse ?? payload.postToolUse);
    const [root] = listIn(payload, "workspaceRoots");
    const fields = {
      name: name ?? textIn(payload, "hookName"),
      session: textIn(asPayload(payload.sessionContext), "rootSessionId") ?? textIn(payload, "taskId"),
      subagent: textIn(payload, "parent_agent_id") && textIn(payload, "agent_id"),
      cwd: textIn({ root }, "root"),
      tool: textIn(details, "toolName"),
      // The CLI gives the input as it is too, and not only as a map of texts.
      input: asPayload(payload.tool_call ?? payload.tool_result).input ?? details.parameters,
      result: () => (details.success === false ? details : details.result),
    };
    // It discards context at the start and on a prompt, so its conversation starts with its first tool.
    if (fields.tool === undefined) return eventsOf(fields, []);
    const actions = actionsOf(fields, { tools: AGENT_TOOLS.cline });
    const start: Action[] = [{ kind: "start", isFresh: false, isSilent: "preToolUse" in payload }];
    return eventsOf(fields, [...start, ...actions]);
  },
  // Cancelling ends the task. The CLI lets a hook empty a call's input instead, so that only that call fails.
  write({ context, denial, sendBack }, payload) {
    const reason = denial ?? sendBack;
    if (reason === undefined) return defined({ cancel: false, contextModification: context });
    return "tool_call" in payload
      ? { cancel: false, overrideInput: {}, contextModification: reason }
      : { cancel: true, errorMessage: reason };
  },
};
