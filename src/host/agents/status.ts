import type { Diagnosis } from "../../core/features/recovery/doctor";
import { AGENT_IDS, AGENT_NAMES, type AgentId, HOOK_FILES } from "../../core/model/agents";
import { connectedAgents, HookFolder } from "./hook-folder";
import { type HookProblem, hookProblems } from "./hook-switches";
import { hasLauncher } from "./launcher";
import { missingHooks } from "./missing-hooks";

export interface FullDiagnosis extends Omit<Diagnosis, "problems"> {
  problems: (Diagnosis["problems"][number] | HookProblem)[];
  /** Those whose hooks are set up here. `lastRun` is null if none has run for this user. */
  agents: { agent: AgentId; lastRun: string | null; isBlocked?: true }[];
  hasLauncher: boolean;
  /** The last failure of a hook, with its time, and the file that has the others. */
  hookLog?: { last: string; path: string };
}

/** Adds the agents to the store's diagnosis. A hook that is turned off or missing is one more problem, and so is a tool that it does not know. */
export function withAgents(diagnosis: Diagnosis, root: string): FullDiagnosis {
  const folder = new HookFolder(root);
  const last = folder.read("log").trimEnd().split("\n").at(-1);
  const connected = connectedAgents(root).map((agent) => ({ agent, problems: hookProblems(agent, root) }));
  return {
    ...diagnosis,
    problems: [
      ...diagnosis.problems,
      ...connected.flatMap(({ agent, problems }) => [...problems, ...missingHooks(agent, root)]),
      ...AGENT_IDS.flatMap((agent) => unknownTools(agent, folder)),
    ],
    agents: connected.map(({ agent, problems }) => ({
      agent,
      lastRun: folder.lastRun(agent)?.toISOString() ?? null,
      ...(problems.length > 0 && { isBlocked: true }),
    })),
    hasLauncher: hasLauncher(),
    ...(last && { hookLog: { last, path: folder.logPath } }),
  };
}

function unknownTools(agent: AgentId, folder: HookFolder): HookProblem[] {
  const names = folder.unknownTools(agent);
  if (names.length === 0) return [];
  const message = `${AGENT_NAMES[agent]} has called ${names.join(", ")}, which may read or edit files or run commands, in a way that Holdfast does not know. Such a call brings no memories, and no guard stops it beforehand. A newer Holdfast may know it.`;
  return [{ kind: "hooks", path: HOOK_FILES[agent], message }];
}
