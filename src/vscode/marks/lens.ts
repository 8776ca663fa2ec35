import * as vscode from "vscode";
import { particularTo } from "../../core/matching/sections";
import { staleAnchors } from "../../core/memories/describe";
import { countByType } from "../../core/text/plain";
import type { Services } from "../workspace/feature";
import { showsMarks } from "./setting";

export function startLens({ context, openFiles }: Services): void {
  const changed = new vscode.EventEmitter<void>();
  const provideCodeLenses = async (document: vscode.TextDocument) => {
    const memories = showsMarks(document) ? particularTo(await openFiles.memoriesOf(document)) : [];
    const stale = memories.filter((memory) => staleAnchors(memory).length > 0).length;
    const title = `${countByType(memories)}${stale > 0 ? ` · $(warning) ${stale} may be stale` : ""}`;
    const command = { command: "holdfast.thisFile.focus", tooltip: "Show this file's memories" };
    return title ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { ...command, title })] : [];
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
