// Reads and edits what is open in the editor's tabs.
import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually } from "./extension";

/** Holdfast's part of the hover, with its Markdown escapes undone. Line and column count from 1. */
export async function hoverText(document: vscode.TextDocument, line: number, column = 1): Promise<string> {
  const hovers = await vscode.commands.executeCommand<{ contents: vscode.MarkdownString[] }[]>(
    "vscode.executeHoverProvider",
    document.uri,
    new vscode.Position(line - 1, column - 1),
  );
  const texts = hovers.map(({ contents }) => contents.map(({ value }) => value).join("\n"));
  return texts
    .filter((text) => text.includes("command:holdfast.why"))
    .join("\n")
    .replaceAll("\\", "");
}

export async function lensTitles(document: vscode.TextDocument): Promise<string[]> {
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(
    "vscode.executeCodeLensProvider",
    document.uri,
  );
  return lenses.filter(({ command }) => command?.command.startsWith("holdfast.")).map(({ command }) => command.title);
}

export function tabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The text of the read-only Holdfast tab that is in sight. */
export function visibleText(scheme: string): string {
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === scheme);
  assert.ok(editor, `No ${scheme} document is in sight.`);
  return editor.document.getText();
}

/** Types at the end of the draft tab with this title, which must be the active one. */
export async function appendToDraft(title: string, text: string): Promise<vscode.TextDocument> {
  await eventually(() => assert.ok(vscode.window.activeTextEditor?.document.uri.path.endsWith(`/${title}.md`)));
  const editor = vscode.window.activeTextEditor;
  const { document } = editor;
  assert.ok(await editor.edit((edit) => edit.insert(document.lineAt(document.lineCount - 1).range.end, text)));
  return document;
}
