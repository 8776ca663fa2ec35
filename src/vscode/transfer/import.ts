import * as vscode from "vscode";
import { typeName } from "../../core/memories/vocabulary";
import { TOOL_NAMES } from "../../core/rules/discover";
import type { RuleChange, RulesImported } from "../../core/rules/import";
import { gistOf, splitHeading } from "../../core/text/heading";
import { count, countMemories, oneLine } from "../../core/text/plain";
import { TYPE_ICONS } from "../trees/icons";
import { command, requireTrust, setContext, withoutIcons, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";

const ACTIONS: Record<RuleChange["action"], string | undefined> = {
  new: undefined,
  reworded: "supersedes its earlier wording",
  updated: "has a new scope or status",
  gone: "no longer in the file: tick to retire it",
  retired: undefined,
};

export function startImport(services: Services): void {
  command(services, "import", async () => {
    requireTrust();
    const root = await rootFor(services);
    if (!root) return;
    const busy = <T>(title: string, work: Promise<T>) =>
      vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () => work);
    const preview = await busy("Reading rule files", root.call("importRules", { dryRun: true }));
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
    const result = await busy("Importing", root.call("importRules", { only: ids, retire: ids }));
    const retired = result.changes.filter(({ action }) => action === "retired").length;
    report(
      services,
      preview,
      `Imported ${countMemories(result.imported)}${retired > 0 ? `, and retired ${retired}` : ""}.`,
    );
  });
}

/** Tells the empty view which kinds of file there are. It reads their names alone. */
export async function announceRuleFiles({ roots }: Services): Promise<void> {
  const found = await Promise.all(
    vscode.workspace.isTrusted ? roots.all.map((root) => root.call("findRuleFiles", {})) : [],
  );
  const tools = new Set<string>(found.flatMap(({ files }) => files.map(({ tool }) => tool)));
  for (const tool of Object.keys(TOOL_NAMES)) setContext(`found.${tool}`, tools.has(tool));
  setContext("foundRules", tools.size > 0);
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
  const picked = await vscode.window.showQuickPick(items, {
    title: `Import from ${count(paths.length, "file")}`,
    placeHolder: "Untick what you do not want. Nothing is written until you press OK.",
    canPickMany: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  return picked?.flatMap(({ change }) => change ?? []);
}

function report({ log }: Services, { skipped, notes }: RulesImported, message: string): void {
  const remarks = [
    ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...notes.map(({ path, note }) => `${path}: ${note}`),
  ];
  for (const remark of remarks) log.info(oneLine(remark));
  void vscode.window
    .showInformationMessage(message, ...(remarks.length > 0 ? ["Show What Was Skipped"] : []))
    .then((choice) => choice && log.show());
}
