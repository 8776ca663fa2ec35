import * as vscode from "vscode";
import { oneLine } from "../../core/base/text/plain";
import { describeWork } from "../../core/features/work/describe";
import { withoutIcons } from "../prompts/escape";
import type { Services } from "../workspace/feature";
import { countView } from "../../core/render/file-counts";

/** The active file's memories, and the current task. Shown only in a workspace that has a store. */
export function startStatusBar({ context, openFiles, roots }: Services): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem("holdfast.status", vscode.StatusBarAlignment.Right);
  item.name = "Holdfast";
  let updates = 0;
  const update = async () => {
    const turn = ++updates;
    const document = openFiles.active;
    const root = document ? openFiles.rootOf(document) : roots.withStores[0];
    if (!root?.hasStore) return item.hide();
    const [view, { task }] = await Promise.all([
      document && openFiles.viewOf(document),
      root.call("getCurrentTask", {}).catch(() => ({ task: null })),
    ]);
    if (turn !== updates) return;
    if (!view && !task) return item.hide();
    const text = [
      view && `$(bookmark) ${countView(view)}`,
      task && `$(tasklist) ${withoutIcons(task.title, 30)}: ${withoutIcons(task.stage ?? "", 20)}`,
    ];
    const tooltip = [
      view && `Holdfast: ${countView(view, true) || "no memories"} for this file`,
      task && oneLine(`Current task: ${task.title} (${describeWork(task)})`),
    ];
    item.text = text.filter(Boolean).join("  ");
    item.tooltip = tooltip.filter(Boolean).join("\n");
    item.accessibilityInformation = { label: item.tooltip, role: "button" };
    item.command = task
      ? { command: "holdfast.showTask", title: "Show", arguments: [{ root: root.path, workId: task.id }] }
      : "holdfast.thisFile.focus";
    item.show();
  };
  context.subscriptions.push(item, openFiles.onDidChange(update));
  void update();
  return item;
}
