import * as vscode from "vscode";
import { markedLines } from "../../core/read/applicable/hover";
import type { Services } from "../workspace/feature";
import { showsMarks } from "./setting";

export function startGutter({ context, openFiles }: Services): void {
  const markOf = (icon: string) =>
    vscode.window.createTextEditorDecorationType({
      gutterIconPath: context.asAbsolutePath(`media/${icon}.svg`),
      gutterIconSize: "contain",
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    });
  const [current, stale] = [markOf("gutter"), markOf("gutter-stale")];
  const paint = async (editor: vscode.TextEditor) => {
    const { document } = editor;
    const marks = showsMarks(document) ? [...markedLines(await openFiles.memoriesOf(document))] : [];
    // The editor moves a mark with its text, so it sits on the line's first character and not in its indentation.
    const ranges = (isStale: boolean) =>
      marks
        .filter(([line, markIsStale]) => line <= document.lineCount && markIsStale === isStale)
        .map(([line]) => document.lineAt(line - 1))
        .map(
          ({ lineNumber, firstNonWhitespaceCharacterIndex: column }) =>
            new vscode.Range(lineNumber, column, lineNumber, column + 1),
        );
    editor.setDecorations(current, ranges(false));
    editor.setDecorations(stale, ranges(true));
  };
  const paintAll = () => Promise.all(vscode.window.visibleTextEditors.map(paint));
  context.subscriptions.push(
    current,
    stale,
    openFiles.onDidChange(paintAll),
    vscode.window.onDidChangeVisibleTextEditors(paintAll),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("holdfast") && paintAll()),
  );
  void paintAll();
}
