import * as vscode from "vscode";
import { logged, type Services } from "./feature";
import { whenIdle } from "./idle";

/** Following every anchor takes a while, so the stale ones are looked for when the user pauses. */
export class Staleness {
  private readonly looked = new vscode.EventEmitter<void>();
  readonly onDidLook = this.looked.event;

  constructor(services: Pick<Services, "context" | "roots" | "log">) {
    services.context.subscriptions.push(this.looked);
    whenIdle(services, async () => {
      for (const root of services.roots.withStores)
        await root.call("findStale", {}).catch((error: unknown) => logged(services.log, error));
      this.looked.fire();
    });
  }
}
