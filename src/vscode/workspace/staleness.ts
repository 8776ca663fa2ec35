import * as vscode from "vscode";
import { STEP_MS, type IdleJobs } from "./idle";
import { logError } from "./log";
import type { Root } from "./root";
import type { Roots } from "./roots";

/** Checking every anchor takes a while, so the stale ones are searched for when the user pauses. */
export class Staleness implements vscode.Disposable {
  private readonly checked = new vscode.EventEmitter<void>();
  readonly onDidCheck = this.checked.event;

  constructor(roots: Roots, idleJobs: IdleJobs, log: vscode.LogOutputChannel) {
    const search = async (root: Root, isIdle: () => boolean) => {
      let remaining = 1;
      while (remaining > 0 && isIdle()) ({ remaining } = await root.call("findStale", { milliseconds: STEP_MS }));
    };
    idleJobs.add(async (isIdle) => {
      for (const root of roots.withStores) await search(root, isIdle).catch((error: unknown) => logError(log, error));
      this.checked.fire();
    });
  }

  dispose(): void {
    this.checked.dispose();
  }
}
