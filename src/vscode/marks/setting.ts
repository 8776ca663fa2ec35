import * as vscode from "vscode";

export function showsMarks(document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration("holdfast", document).get("marks", true);
}
