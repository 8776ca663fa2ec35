import * as vscode from "vscode";
import type { Restorable } from "../../core/features/recovery/restore";
import { age, count } from "../../core/base/text/plain";
import { withoutIcons } from "../prompts/escape";
import { whileReading, withProgress } from "../prompts/progress";
import { prompts, showSuccess } from "../prompts/prompts";
import type { Services } from "../workspace/feature";
import { commandInRoot } from "../workspace/targets";

const GROUPS: [title: string, holds: (item: Restorable) => boolean][] = [
  ["Discarded before a commit", ({ kind, elsewhere }) => kind === "change" && !elsewhere],
  ["Deleted", ({ kind }) => kind !== "change"],
  ["On another branch or worktree, or reverted", ({ elsewhere }) => elsewhere],
];

export function startRestore(services: Services): void {
  commandInRoot(services, "restore", async (root) => {
    const { restorable, total } = await whileReading("Looking for what can be restored", (job) =>
      root.follow(job, "viewRestorable", {}),
    );
    if (restorable.length === 0) return void prompts.inform("Nothing has been deleted or discarded here.");

    const items = GROUPS.flatMap(([title, holds]): (vscode.QuickPickItem & { id?: string })[] => [
      { label: title, kind: vscode.QuickPickItemKind.Separator },
      ...restorable
        .filter(holds)
        .map(({ id, summary, time }) => ({ label: withoutIcons(summary), description: age(time), id })),
    ]);
    const picked = await prompts.pickMany(items, {
      title:
        total > restorable.length ? `Restore: the latest ${restorable.length} of ${count(total, "item")}` : "Restore",
      placeHolder: "Tick what to bring back",
    });
    if (!picked?.length) return;
    const { restored } = await withProgress("Restoring", (job) =>
      root.follow(job, "restore", { ids: picked.flatMap(({ id }) => id ?? []) }),
    );
    showSuccess(`Restored ${count(restored.length, "item")}`);
  });
}
