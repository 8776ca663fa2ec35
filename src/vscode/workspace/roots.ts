import * as vscode from "vscode";
import { attempt, HoldfastError } from "../../core/base/errors";
import { WorkerClient } from "../../host/worker/client";
import { withoutLinks } from "../prompts/escape";
import { prompts } from "../prompts/prompts";
import { Root } from "./root";
import { watchRoot } from "./watch";
import { FolderWatcher } from "../../host/worker/folder-watcher";
import { placesForMemories } from "../../host/git/locate";

/** A file or folder, as its root's store names it. */
export interface Location {
  root: Root;
  path: string;
}

/** The open folders, and one event for anything that changes in their stores or their files. */
export class Roots {
  private roots: Root[] = [];
  private watchers: vscode.Disposable[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly client: WorkerClient;
  private readonly listeners: vscode.Disposable[];
  private readonly storeWatcher = new FolderWatcher(
    () => this.findNewStores(),
    (message) => this.log.warn(message),
  );

  constructor(
    workerScript: string,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.client = new WorkerClient(workerScript, {
      changed: () => {
        this.findNewStores();
        this.changed.fire();
      },
      log: (message) => log.warn(message),
      warn: (message) => {
        log.warn(message);
        void prompts.warn(withoutLinks(message));
      },
    });
    this.listeners = [
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.reopen()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.findNewStores()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.reopen()),
    ];
    this.reopen();
  }

  /** One for each store, though two open folders of one repository may share it. */
  get all(): Root[] {
    return this.roots.filter((root, index) => this.roots.findIndex(({ path }) => path === root.path) === index);
  }

  get withStores(): Root[] {
    return this.all.filter((root) => root.hasStore);
  }

  find(path: string): Root | undefined {
    return this.roots.find((root) => root.path === path);
  }

  locate(uri: vscode.Uri): Location | undefined {
    const folder = uri.scheme === "file" ? vscode.workspace.getWorkspaceFolder(uri) : undefined;
    const root = this.roots.find((candidate) => candidate.folder.uri.toString() === folder?.uri.toString());
    return root && { root, path: root.pathOf(uri) };
  }

  /** Fires `onDidChange` for a change that is in no journal and no file, such as a newly found conflict. */
  notifyChanged(): void {
    this.changed.fire();
  }

  /** Checks whether another process has made a store for a folder that had none. */
  findNewStores(): void {
    this.watchForStores();
    const found = this.roots.filter((root) => !root.hasStore && attempt(() => root.relocate()) === true);
    if (found.length === 0) return;
    this.watch();
    this.changed.fire();
  }

  /** Closes the stores, which saves each `memory.db`. */
  async close(): Promise<void> {
    this.storeWatcher.watch([]);
    vscode.Disposable.from(...this.listeners, ...this.watchers, this.changed).dispose();
    await this.closeStores();
    await this.client.stop();
  }

  private reopen(): void {
    void this.closeStores();
    this.roots = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) => {
      const root = folder.uri.scheme === "file" ? attempt(() => new Root(folder, this.client, this.log)) : undefined;
      if (root instanceof HoldfastError) this.log.warn(root.message);
      return root instanceof Root ? [root] : [];
    });
    this.watch();
    this.changed.fire();
  }

  private closeStores(): Promise<unknown> {
    return Promise.allSettled(this.withStores.map((root) => root.send({ kind: "close" })));
  }

  private watchForStores(): void {
    this.storeWatcher.watch(this.roots.flatMap((root) => (root.hasStore ? [] : placesForMemories(root.path))));
  }

  private watch(): void {
    this.watchForStores();
    vscode.Disposable.from(...this.watchers).dispose();
    const stores = this.roots.filter((root) => root.hasStore);
    this.watchers = stores.map((root) => watchRoot(root, () => this.changed.fire(), this.log));
  }
}
