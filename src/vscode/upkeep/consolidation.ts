import * as vscode from "vscode";
import { thresholdSetting } from "../memories/conflicts";
import type { Services } from "../workspace/feature";
import { STEP_MS } from "../workspace/idle";
import { logError } from "../workspace/log";
import type { Root } from "../workspace/root";

/** Compares new memories and proposes merges while the user is not typing. */
export function startConsolidation(services: Services): void {
  const { roots, idleJobs, log } = services;
  const consolidate = async (root: Root, isIdle: () => boolean) => {
    let [remaining, changed] = [1, false];
    while (remaining > 0 && isIdle()) {
      const step = await root.call("consolidate", { milliseconds: STEP_MS, conflictThreshold: thresholdSetting() });
      [remaining, changed] = [step.remaining, changed || step.changed];
    }
    if (changed) roots.notifyChanged();
  };
  idleJobs.add(async (isIdle) => {
    for (const root of vscode.workspace.isTrusted ? roots.withStores : [])
      await consolidate(root, isIdle).catch((error: unknown) => logError(log, error));
  });
}
