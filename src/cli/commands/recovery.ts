import { age, count, countMemories, oneLine } from "../../core/base/text/plain";
import type { Restorable } from "../../core/features/recovery/restore";
import { AGENT_NAMES } from "../../core/model/agents";
import { shortId } from "../../core/model/memories/vocabulary";
import { describeCosts } from "../../core/render/slim";
import { TRUST_STEPS } from "../../host/agents/setups";
import type { FullDiagnosis } from "../../host/agents/status";
import type { Invocation, Program } from "../invocation";

export function addRecoveryCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Keep in order:");

  program
    .command("restore")
    .description("list what was deleted or discarded, or bring it back")
    .argument("[id...]", "what to bring back")
    .option("--all", "bring back every discarded change that no commit or worktree holds")
    .action((ids, { all }) =>
      ids.length === 0 && !all
        ? cli.run("listRestorable", {}, ({ restorable }) => renderRestorable(restorable))
        : cli.run(
            "restore",
            { ids, lost: all },
            ({ restored }) =>
              restored.map(({ id, summary }) => `Restored ${shortId(id)}  ${summary}`).join("\n") ||
              "Nothing was lost.",
          ),
    );

  program
    .command("doctor")
    .description("name the files that cannot be used, the agents that are connected, and what each loads")
    .action(async () => {
      const { withAgents } = await import("../../host/agents/status");
      // `cli.perform` would warn of the problems that this command lists.
      const session = await cli.session();
      const result = withAgents(session.perform("diagnose", {}), cli.root);
      const ruleCosts = session.perform("ruleCosts", {});
      const { loaded, savings } = describeCosts(ruleCosts);
      const costs = [...loaded, ...savings.map((saving) => `${saving} "holdfast slim" shows how.`)];
      cli.print({ ...result, ruleCosts }, () =>
        [...renderAgents(result), ...costs, renderDiagnosis(result)].join("\n"),
      );
      if (result.problems.length > 0) cli.status = 1;
    });
}

function renderRestorable(restorable: Restorable[]): string {
  if (restorable.length === 0) return "Nothing to restore.";
  const lines = restorable.map(({ id, kind, summary, time, elsewhere }) => {
    const what =
      kind !== "change" ? `deleted ${kind}` : elsewhere ? "change on another branch, or reverted" : "discarded change";
    return `${shortId(id)}  ${what}, ${age(time)}\n  ${summary}`;
  });
  return [...lines, "", "To bring one back: holdfast restore <id>"].join("\n");
}

function renderDiagnosis({ memories, problems }: FullDiagnosis): string {
  const summary = `${countMemories(memories)}, ${problems.length === 0 ? "no problems" : count(problems.length, "problem")}.`;
  return [...problems.map(({ path, message }) => `${oneLine(path)}\n  ${oneLine(message)}`), summary].join("\n");
}

function renderAgents({ agents, hasLauncher: isInstalled, hookLog }: FullDiagnosis): string[] {
  const lines = agents.map(({ agent, lastRun, isBlocked }) => {
    if (isBlocked) return `${AGENT_NAMES[agent]} is set up, but something is in the way of its hooks.`;
    const advice = isInstalled ? TRUST_STEPS[agent] : `Run: holdfast connect ${agent}`;
    return `${AGENT_NAMES[agent]} is connected. ${lastRun ? `Its hook last ran ${age(lastRun)}.` : `Its hook has never run. ${advice}`}`;
  });
  return [
    ...(lines.length > 0 ? lines : ['No agent is connected. "holdfast connect <agent>" sets one up.']),
    ...(hookLog ? [`A hook last failed: ${hookLog.last}\n  The log is ${hookLog.path}`] : []),
  ];
}
