import * as vscode from "vscode";
import { typeName } from "../../core/model/memories/vocabulary";
import type { RuleChange, RulesImported } from "../../core/features/import/rules";
import { gistOf, splitHeading } from "../../core/base/text/heading";
import { count, countMemories, oneLine } from "../../core/base/text/plain";
import { withoutIcons } from "../prompts/escape";
import { whileReading, withProgress } from "../prompts/progress";
import { prompts } from "../prompts/prompts";
import { TYPE_ICONS } from "../trees/icons";
import type { Services } from "../workspace/feature";
import { commandInRoot } from "../workspace/targets";

const ACTIONS: Record<RuleChange["action"], string | undefined> = {
  new: undefined,
  reworded: "supersedes its earlier wording",
  updated: "has a new scope or status",
  gone: "no longer in the file: tick to retire it",
  retired: undefined,
};

export function startImport(services: Services): void {
  commandInRoot(services, "import", async (root) => {
    const preview = await whileReading("Reading rule files", (job) =>
      root.follow(job, "importRules", { dryRun: true }),
    );
    if (preview.changes.length === 0)
      return report(
        services,
        preview,
        preview.skipped.length > 0
          ? "There is nothing new to import."
          : "No rule files or decision records were found.",
      );
    const picked = await choose(preview);
    if (!picked?.length) return;
    const ids = picked.map(({ id }) => id);
    const result = await withProgress("Importing", (job) =>
      root.follow(job, "importRules", { only: ids, retire: ids }),
    );
    const retired = result.changes.filter(({ action }) => action === "retired").length;
    report(
      services,
      preview,
      `Imported ${countMemories(result.imported)}${retired > 0 ? `, and retired ${retired}` : ""}.`,
    );
  });
}

async function choose({ changes }: RulesImported): Promise<RuleChange[] | undefined> {
  const paths = [...new Set(changes.map(({ path }) => path))];
  const items = paths.flatMap((path): (vscode.QuickPickItem & { change?: RuleChange })[] =>
    changes
      .filter((change) => change.path === path)
      .map((change) => ({
        label: `$(${change.action === "gone" ? "archive" : TYPE_ICONS[change.type]}) ${withoutIcons(gistOf(change.content))}`,
        detail: withoutIcons(
          [
            ACTIONS[change.action],
            typeName(change.type),
            `${path}${change.line ? `:${change.line}` : ""}`,
            splitHeading(change.content).heading,
          ]
            .filter(Boolean)
            .join(" · "),
        ),
        picked: change.action !== "gone",
        change,
      })),
  );
  const picked = await prompts.pickMany(items, {
    title: `Import from ${count(paths.length, "file")}`,
    placeHolder: "Untick what you do not want. Nothing is written until you press OK.",
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  return picked?.flatMap(({ change }) => change ?? []);
}

function report({ log }: Services, { skipped, notes }: RulesImported, message: string): void {
  const skippedNotes = [
    ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...notes.map(({ path, note }) => `${path}: ${note}`),
  ];
  for (const note of skippedNotes) log.info(oneLine(note));
  void prompts
    .inform(message, ...(skippedNotes.length > 0 ? ["Show What Was Skipped"] : []))
    .then((choice) => choice && log.show());
}
