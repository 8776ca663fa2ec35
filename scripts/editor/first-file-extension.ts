// code-server's bare address can open a folder but not a file, so `npm start` adds this extension to open one.
import * as vscode from "vscode";

export async function activate(): Promise<void> {
  const path = process.env.HOLDFAST_FIRST_FILE;
  if (!path || vscode.window.tabGroups.all.some((group) => group.tabs.length > 0)) return;
  const file = vscode.Uri.file(path);
  if (vscode.workspace.getWorkspaceFolder(file)) await vscode.window.showTextDocument(file, { preview: false });
}
