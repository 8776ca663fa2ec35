import { age, count, countMemories, oneLine } from "../../core/base/text/plain";
import type { Diagnosis } from "../../core/features/recovery/doctor";
import type { Restorable } from "../../core/features/recovery/restore";
import { shortId } from "../../core/model/memories/vocabulary";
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
    .description("name the change files and workflows that cannot be used")
    .action(() => cli.run("diagnose", {}, renderDiagnosis, { found: ({ problems }) => problems.length > 0 }));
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

function renderDiagnosis({ memories, problems }: Diagnosis): string {
  const summary = `${countMemories(memories)}, ${problems.length === 0 ? "no problems" : count(problems.length, "problem")}.`;
  return [...problems.map(({ path, message }) => `${oneLine(path)}\n  ${oneLine(message)}`), summary].join("\n");
}
