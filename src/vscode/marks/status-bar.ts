import * as vscode from "vscode";
import { particularTo } from "../../core/matching/sections";
import { countByType, countMemories } from "../../core/text/plain";
import type { Services } from "../workspace/feature";

/** Shown only for a file in a workspace that has a store. */
export function startStatusBar({ context, openFiles }: Services): void {
  const item = vscode.window.createStatusBarItem("holdfast.status", vscode.StatusBarAlignment.Right);
  item.name = "Holdfast";
  item.command = "holdfast.thisFile.focus";
  const update = async () => {
    const document = openFiles.active;
    if (!document || !openFiles.rootOf(document)?.hasStore) return item.hide();
    const all = await openFiles.memoriesOf(document);
    if (document !== openFiles.active) return;
    const particular = particularTo(all);
    const projectWide = all.length - particular.length;
    item.text = `$(bookmark) ${countMemories(particular.length)}`;
    item.tooltip = `Holdfast: ${countByType(particular) || "nothing"} for this file${projectWide > 0 ? `, and ${projectWide} project-wide` : ""}`;
    item.show();
  };
  context.subscriptions.push(item, openFiles.onDidChange(update));
  void update();
}
