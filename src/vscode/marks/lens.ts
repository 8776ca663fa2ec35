import * as vscode from "vscode";
import type { Services } from "../workspace/feature";
import { showsMarks } from "./setting";
import { countView } from "../../core/render/file-counts";

export function startLens({ context, openFiles }: Services): void {
  const changed = new vscode.EventEmitter<void>();
  const provideCodeLenses = async (document: vscode.TextDocument) => {
    if (!showsMarks(document)) return [];
    const view = await openFiles.viewOf(document);
    const title = `${countView(view, true)}${view.stale > 0 ? ` · ${view.stale} may be stale` : ""}`;
    const command = { command: "holdfast.thisFile.focus", tooltip: "Show this file's memories" };
    return view.leading.ids.length > 0
      ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { ...command, title })]
      : [];
  };
  context.subscriptions.push(
    changed,
    openFiles.onDidChange(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("holdfast") && changed.fire()),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file" },
      { onDidChangeCodeLenses: changed.event, provideCodeLenses },
    ),
  );
}
