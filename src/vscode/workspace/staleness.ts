import * as vscode from "vscode";
import { logged, type Services } from "./feature";
import { STEP_MS, whenIdle } from "./idle";
import type { Root } from "./root";

/** Following every anchor takes a while, so the stale ones are looked for when the user pauses. */
export class Staleness {
  private readonly looked = new vscode.EventEmitter<void>();
  readonly onDidLook = this.looked.event;

  constructor(services: Pick<Services, "context" | "roots" | "log">) {
    services.context.subscriptions.push(this.looked);
    const search = async (root: Root, isIdle: () => boolean) => {
      let remaining = 1;
      while (remaining > 0 && isIdle()) ({ remaining } = await root.call("findStale", { milliseconds: STEP_MS }));
    };
    whenIdle(services, async (isIdle) => {
      for (const root of services.roots.withStores)
        await search(root, isIdle).catch((error: unknown) => logged(services.log, error));
      this.looked.fire();
    });
  }
}
