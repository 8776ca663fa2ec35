import * as vscode from "vscode";

/** What has been set. The editor has no API to read a context key. */
export const contextKeys = new Map<string, unknown>();

/** Sets a key for the `when` clauses in `package.json`. */
export function setContext(key: string, value: unknown): void {
  contextKeys.set(`holdfast.${key}`, value);
  void vscode.commands.executeCommand("setContext", `holdfast.${key}`, value);
}
