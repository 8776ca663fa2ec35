import { shortId } from "../../core/memories/vocabulary";
import type { Diagnosis } from "../../core/recovery/doctor";
import type { Restorable } from "../../core/recovery/restore";
import type { ReviewItem } from "../../core/review/review";
import { age, count, countMemories, oneLine } from "../../core/text/plain";
import type { Invocation, Program } from "../invocation";
import { toNumber } from "../options";

export function addUpkeepCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Keep in order:");

  program
    .command("review")
    .description("list the conflicts and disputes that need a person")
    .action(() => cli.run("listReview", {}, ({ items }) => renderReview(items)))
    .command("settle")
    .description("take one of an item's choices")
    .argument("<item>", "the item's id")
    .argument("<choice>", "the choice's number", toNumber)
    .action((id, choice) =>
      cli.run("settle", { id, choice }, ({ item }) => `Kept: ${oneLine(item.choices[choice - 1]?.label ?? "", 200)}`),
    );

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
    .description("name the change files that are damaged, too new or waiting")
    .action(() => cli.run("diagnose", {}, renderDiagnosis, { found: ({ problems }) => problems.length > 0 }));
}

function renderReview(items: ReviewItem[]): string {
  if (items.length === 0) return "Nothing to review.";
  const blocks = items.map(({ id, subject, summary, choices }) =>
    [
      `${shortId(id)}  ${oneLine(subject, 80)}`,
      `  ${oneLine(summary)}. Keep:`,
      ...choices.map(({ label, detail }, index) => `  ${index + 1}. ${oneLine(label, 200)}  (${oneLine(detail)})`),
    ].join("\n"),
  );
  return [...blocks, "To decide: holdfast review settle <item> <choice>"].join("\n\n");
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
