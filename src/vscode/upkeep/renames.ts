import * as vscode from "vscode";
import { count } from "../../core/base/text/plain";
import { showSuccess } from "../prompts/prompts";
import { reportErrors, type Services } from "../workspace/feature";

/** Updates anchors when a file is renamed in the editor, unless it moves into another store. */
export function startRenames({ context, roots, log }: Services): void {
  const record = async ({ files }: vscode.FileRenameEvent) => {
    const moves = files.map(({ oldUri, newUri }) => ({ from: roots.locate(oldUri), to: roots.locate(newUri) }));
    for (const root of vscode.workspace.isTrusted ? roots.withStores : []) {
      const renames = moves.flatMap(({ from, to }) =>
        from?.root.path === root.path && to?.root.path === root.path ? [{ from: from.path, to: to.path }] : [],
      );
      const { changed } = await root.call("recordRenames", { renames });
      if (changed > 0) showSuccess(`${count(changed, "memory or module", "memories and modules")} followed the rename`);
    }
  };
  context.subscriptions.push(vscode.workspace.onDidRenameFiles((event) => reportErrors(log, () => record(event))));
}
