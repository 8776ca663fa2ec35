import * as vscode from "vscode";
import { messageOf } from "../../core/base/errors";
import type { Command } from "../../host/worker/protocol";
import { schedule } from "./pending";
import type { Root } from "./root";

/** A checkout or a build touches many files, so events are batched. */
const BATCH_MS = 400;

/** Tells the store thread about a root's files, and calls back when the state of its anchors may have changed. */
export function watchRoot(root: Root, changed: () => void, log: vscode.LogOutputChannel): vscode.Disposable {
  const send = (command: Command) => root.send(command).catch((error: unknown) => log.warn(messageOf(error)));
  let timer: vscode.Disposable | undefined;
  const touched = (uri: vscode.Uri) => {
    // A commit changes no file but git's own, and ends what "Affected by your changes" lists.
    if (/\/(\.git(?!\/logs\/HEAD$)|\.holdfast(?!\/workflows)|node_modules)(\/|$)/.test(`/${root.pathOf(uri)}`)) return;
    timer ??= schedule(() => {
      timer = undefined;
      void send({ kind: "refresh" }).then(changed);
    }, BATCH_MS);
  };

  const files = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(root.folder, "**"));
  // The store thread sees change files come and go by itself. Only an edit in place needs a watcher.
  const journal = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(root.uriOf(""), ".holdfast/journal/**/*.json"),
  );
  return vscode.Disposable.from(
    files,
    journal,
    files.onDidCreate(touched),
    files.onDidChange(touched),
    files.onDidDelete(touched),
    journal.onDidChange(() => send({ kind: "rescan" })),
    new vscode.Disposable(() => void timer?.dispose()),
  );
}
