import { readFileSync } from "node:fs";
import { AGENT_TOOLS, kindOfTool } from "../../core/model/agent-tools";
import { bestEffort } from "../../disk/files";
import { asPayload, type Client, type Payload, textIn } from "../event";
import { eventsOf, output, readFields, snakeCaseFields } from "./common";

// The clients that run in a terminal. Each must be answered in its own dialect alone, or it lets a denied edit through.

export const claudeCode: Client = {
  reader: "claude-code",
  showsNotices: true,
  read: (payload) => readFields(snakeCaseFields(payload), AGENT_TOOLS["claude-code"]),
  write({ context, denial, sendBack, notice }, payload) {
    const specific = output({ additionalContext: context, ...denialOf(denial) });
    return output({
      hookSpecificOutput: specific && {
        hookEventName: textIn(payload, "hook_event_name", "hookEventName"),
        ...specific,
      },
      ...sendBackOf(sendBack),
      systemMessage: notice,
    });
  },
};

export const codex: Client = {
  ...claudeCode,
  reader: "codex-mcp-client",
  read(payload) {
    const result = () => bestEffort(() => callInTranscript(payload)) ?? payload.tool_response;
    return readFields({ ...snakeCaseFields(payload), result }, AGENT_TOOLS.codex);
  },
};

/** Codex gives a hook a command's output alone. Its exit code is in the transcript by then. */
function callInTranscript(payload: Payload): unknown {
  const transcript = readFileSync(textIn(payload, "transcript_path") ?? "");
  const place = transcript.lastIndexOf(`"id":${JSON.stringify(payload.tool_use_id)}`);
  if (place < 0) return undefined;
  const line = transcript.toString("utf8", transcript.lastIndexOf("\n", place) + 1, transcript.indexOf("\n", place));
  return asPayload(asPayload(JSON.parse(line)).payload).item;
}

export const gemini: Client = {
  reader: "gemini-cli-mcp-client",
  showsNotices: true,
  read(payload) {
    const fields = snakeCaseFields(payload);
    const state = fields.name === "AfterTool" ? "over" : "running";
    if (kindOfTool(AGENT_TOOLS.gemini, fields.tool ?? "") === "subagent")
      return eventsOf(fields, [{ kind: "delegation", id: "", state }]);
    // It sends an automatic one on every turn, whether or not it compresses.
    if (fields.name === "PreCompress" && payload.trigger === "manual")
      return eventsOf(fields, [{ kind: "compaction" }]);
    return readFields(fields, AGENT_TOOLS.gemini);
  },
  write({ denial, sendBack, ...rest }, payload) {
    const reason = denial ?? sendBack;
    return output({ ...claudeCode.write(rest, payload), ...(reason && { decision: "deny", reason }) });
  },
};

export const copilot: Client = {
  reader: "copilot-cli",
  showsNotices: false,
  // A subagent's calls have a session id of their own, and its start has the parent's.
  read: (payload, name) =>
    readFields(
      {
        ...snakeCaseFields(payload),
        name,
        session: textIn(payload, "parentAgentId", "sessionId"),
        subagent: textIn(payload, "parentAgentId") && textIn(payload, "agentId"),
        tool: textIn(payload, "toolName"),
        input: payload.toolArgs,
        result: () => payload.toolResult,
      },
      AGENT_TOOLS.copilot,
    ),
  write: ({ context, denial, sendBack }) =>
    output({ additionalContext: context, ...denialOf(denial), ...sendBackOf(sendBack) }),
};

/** Copilot also runs the hooks of Claude Code and VS Code. It then sends their fields, and takes a denial in their form. */
export const copilotOnOthersHooks: Client = {
  ...copilot,
  read: (payload) => readFields(snakeCaseFields(payload), { ...AGENT_TOOLS.copilot, ...AGENT_TOOLS["claude-code"] }),
  write: (answer, payload) => (answer.denial ? claudeCode : copilot).write({ ...answer, notice: undefined }, payload),
};

function denialOf(reason?: string) {
  return reason === undefined ? {} : { permissionDecision: "deny", permissionDecisionReason: reason };
}

export function sendBackOf(reason?: string) {
  return reason === undefined ? {} : { decision: "block", reason };
}
