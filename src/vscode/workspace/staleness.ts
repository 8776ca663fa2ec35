import * as vscode from "vscode";
import type { Services } from "./feature";
import { whenIdle } from "./idle";

/** Following every anchor takes a while, so the stale ones are looked for when the user pauses. */
export class Staleness {
  private readonly looked = new vscode.EventEmitter<void>();
  readonly onDidLook = this.looked.event;

  constructor(services: Pick<Services, "context" | "roots">) {
    services.context.subscriptions.push(this.looked);
    whenIdle(services, async () => {
      await Promise.allSettled(services.roots.withStores.map((root) => root.call("findStale", {})));
      this.looked.fire();
    });
  }
}
