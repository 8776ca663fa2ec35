import { basename } from "node:path";
import * as vscode from "vscode";
import type { FileChange } from "../../core/ports/transfer";
import { provideDocuments } from "../workspace/documents";
import type { Services } from "../workspace/feature";

export type ShowingDiff = <T>(change: FileChange, ask: () => Thenable<T>) => Promise<T>;

/** Returns a function that shows a change to a file for as long as a question about it is open. */
export function proposedDiffs(services: Services, scheme: string): ShowingDiff {
  const texts = new Map<string, string>();
  const documentOf = provideDocuments(services, scheme, (query) => texts.get(query.get("text") ?? "") ?? "");
  return async ({ path, before = "", after = "" }, ask) => {
    const [original, modified] = Object.entries({ before, after }).map(([side, text]) => {
      const key = `${Date.now()} ${side}`;
      texts.set(key, text);
      return documentOf(basename(path), { text: key });
    });
    const title = `${basename(path)} (proposed)`;
    await vscode.commands.executeCommand("vscode.diff", original, modified, title, { preview: false });
    try {
      return await ask();
    } finally {
      const { tabGroups } = vscode.window;
      const isShown = ({ input }: vscode.Tab) =>
        input instanceof vscode.TabInputTextDiff && input.modified.query === modified?.query;
      await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs).filter(isShown));
      texts.clear();
    }
  };
}
