import * as vscode from "vscode";
import type { Services } from "./feature";
import { logError } from "./log";

/** Read-only tabs whose text is worked out from a query, and again whenever a store changes. Returns their `Uri` maker. */
export function provideDocuments(
  { context, roots, log }: Services,
  scheme: string,
  textFor: (query: URLSearchParams) => string | Promise<string>,
): (name: string, query: Record<string, string>) => vscode.Uri {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const provideTextDocumentContent = async ({ query }: vscode.Uri) => {
    try {
      return await textFor(new URLSearchParams(query));
    } catch (error) {
      return logError(log, error);
    }
  };
  context.subscriptions.push(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    roots.onDidChange(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === scheme) changed.fire(uri);
    }),
  );
  return (name, query) => vscode.Uri.from({ scheme, path: `/${name}`, query: new URLSearchParams(query).toString() });
}

/** Opens a file at a line, counted from 1. */
export async function showLine(uri: vscode.Uri, line = 1, viewColumn = vscode.ViewColumn.One): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(uri, { viewColumn, selection });
}
