import { type AgentId, isAgentId } from "../../core/model/agents";
import type { Client, Payload } from "../event";
import { cline, cursor, vscode } from "./editors";
import { claudeCode, codex, copilot, copilotOnOthersHooks, gemini } from "./terminal";

const CLIENTS = { "claude-code": claudeCode, codex, gemini, copilot, cursor, cline, vscode };

/** The client that is calling. It need not be the one whose configuration named the hook, since some run another's. */
export function callingClient(configured: string, payload: Payload, variables: NodeJS.ProcessEnv): [AgentId, Client] {
  if (!isAgentId(configured)) throw new Error(`"${configured}" is no agent that Holdfast knows.`);
  const isShared = configured === "claude-code" || configured === "vscode" || configured === "copilot";
  if (isShared && "conversation_id" in payload) return ["cursor", cursor];
  if (isShared && "hook_event_name" in payload && variables.COPILOT_CLI === "1")
    return ["copilot", copilotOnOthersHooks];
  // VS Code sends Claude Code's fields, and the time, which Claude Code does not. It once had them in camel case.
  const isVsCode =
    "hookEventName" in payload ||
    ("hook_event_name" in payload && ("timestamp" in payload || configured === "copilot"));
  if (isShared && isVsCode) return ["vscode", vscode];
  return [configured, CLIENTS[configured]];
}
