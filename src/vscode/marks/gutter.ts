import * as vscode from "vscode";
import { markedLines } from "../../core/matching/hover";
import type { Services } from "../workspace/feature";
import { showsMarks } from "./setting";

export function startGutter({ context, openFiles }: Services): void {
  const mark = vscode.window.createTextEditorDecorationType({
    gutterIconPath: context.asAbsolutePath("media/gutter.svg"),
    gutterIconSize: "contain",
  });
  const paint = async (editor: vscode.TextEditor) => {
    const { document } = editor;
    const lines = showsMarks(document) ? markedLines(await openFiles.memoriesOf(document)) : [];
    const ranges = lines
      .filter((line) => line <= document.lineCount)
      .map((line) => new vscode.Range(line - 1, 0, line - 1, 0));
    editor.setDecorations(mark, ranges);
  };
  const paintAll = () => Promise.all(vscode.window.visibleTextEditors.map(paint));
  context.subscriptions.push(
    mark,
    openFiles.onDidChange(paintAll),
    vscode.window.onDidChangeVisibleTextEditors(paintAll),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("holdfast") && paintAll()),
  );
  void paintAll();
}
