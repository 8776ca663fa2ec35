import { isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import type { Input, Result, UseCase } from "../../core/use-cases";
import { findWorkspaceRoot, hasMemories, realFolder } from "../../host/locate";
import type { WorkerClient } from "../../host/worker-client";
import type { Command } from "../../host/worker-protocol";

/** One open folder, and the store that serves it. The store may belong to a folder above. */
export class Root {
  /** The store's workspace. */
  path: string;
  /** Until there is something to show, nothing is asked of the store thread, and it is not started. */
  hasStore: boolean;
  private readonly realPath: string;

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly client: WorkerClient,
  ) {
    this.realPath = realFolder(folder.uri.fsPath);
    this.path = findWorkspaceRoot(this.realPath, "start");
    this.hasStore = hasMemories(this.path);
  }

  /** Looks for a store that another process has made since. Returns whether anything differs. */
  relocate(): boolean {
    const path = findWorkspaceRoot(this.realPath, "start");
    const hasStore = hasMemories(path);
    const differs = path !== this.path || hasStore !== this.hasStore;
    Object.assign(this, { path, hasStore });
    return differs;
  }

  call<Name extends UseCase>(name: Name, input: Input<Name>, asOf?: string): Promise<Result<Name>> {
    return this.send({ kind: "perform", name, input, asOf }) as Promise<Result<Name>>;
  }

  send(command: Command): Promise<unknown> {
    return this.client.send(this.path, vscode.workspace.isTrusted, command);
  }

  /** The workspace-relative path of a file or folder in the open folder. */
  pathOf(uri: vscode.Uri): string {
    return [relative(this.path, this.realPath), relative(this.folder.uri.fsPath, uri.fsPath)]
      .filter(Boolean)
      .join("/")
      .replaceAll(sep, "/");
  }

  /** Goes through the open folder where it can, so that a file is not opened a second time under its real path. */
  uriOf(path: string): vscode.Uri {
    const real = vscode.Uri.joinPath(vscode.Uri.file(this.path), path);
    const inner = relative(this.realPath, real.fsPath);
    return inner.startsWith("..") || isAbsolute(inner)
      ? real
      : vscode.Uri.joinPath(this.folder.uri, ...inner.split(sep));
  }
}
