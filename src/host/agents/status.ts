import { AGENT_IDS, type AgentId } from "../../core/model/agents";
import { hasHooks, HookFolder } from "./hook-folder";
import { hasLauncher } from "./launcher";

export interface AgentStatus {
  /** Those whose hooks are set up here. `lastRun` is null if none has run for this user. */
  agents: { agent: AgentId; lastRun: string | null }[];
  hasLauncher: boolean;
  /** The last failure of a hook, with its time, and the file that has the others. */
  hookLog?: { last: string; path: string };
}

export function connectedAgents(root: string): AgentId[] {
  return AGENT_IDS.filter((agent) => hasHooks(root, agent));
}

export function agentStatus(root: string): AgentStatus {
  const folder = new HookFolder(root);
  const last = folder.read("log").trimEnd().split("\n").at(-1);
  return {
    agents: connectedAgents(root).map((agent) => ({ agent, lastRun: folder.lastRun(agent)?.toISOString() ?? null })),
    hasLauncher: hasLauncher(),
    ...(last && { hookLog: { last, path: folder.logPath } }),
  };
}
