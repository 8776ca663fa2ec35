import * as vscode from "vscode";
import type { Restorable } from "../../core/recovery/restore";
import { age, count } from "../../core/text/plain";
import { command, confirm, requireTrust, withoutIcons, type Services } from "../workspace/feature";
import { rootFor } from "../workspace/targets";

const GROUPS: [title: string, holds: (item: Restorable) => boolean][] = [
  ["Discarded before a commit", ({ kind, elsewhere }) => kind === "change" && !elsewhere],
  ["Deleted", ({ kind }) => kind !== "change"],
  ["On another branch or worktree, or reverted", ({ elsewhere }) => elsewhere],
];

export function startRestore(services: Services): void {
  command(services, "restore", async (argument) => {
    requireTrust();
    const root = await rootFor(services, argument);
    if (!root) return;
    const { restorable } = await root.call("listRestorable", {});
    if (restorable.length === 0)
      return void vscode.window.showInformationMessage("Nothing has been deleted or discarded here.");

    const items = GROUPS.flatMap(([title, holds]): (vscode.QuickPickItem & { id?: string })[] => [
      { label: title, kind: vscode.QuickPickItemKind.Separator },
      ...restorable
        .filter(holds)
        .map(({ id, summary, time }) => ({ label: withoutIcons(summary), description: age(time), id })),
    ]);
    const picked = await vscode.window.showQuickPick(items, {
      title: "Restore",
      placeHolder: "Tick what to bring back",
      canPickMany: true,
    });
    if (!picked?.length) return;
    const { restored } = await root.call("restore", { ids: picked.flatMap(({ id }) => id ?? []) });
    confirm(`Restored ${count(restored.length, "item")}`);
  });
}
