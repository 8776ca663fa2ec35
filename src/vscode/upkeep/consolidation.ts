import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { thresholdSetting } from "../memories/conflicts";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { whenIdle } from "../workspace/idle";

/** The store thread answers nothing else during a step, so a step is short. */
const STEP_MS = 50;

/** Compares new memories and proposes merges while the user is not typing. */
export function startConsolidation(services: Services): void {
  const { roots, log } = services;
  const consolidate = async (root: Root, isIdle: () => boolean) => {
    let [remaining, changed] = [1, false];
    while (remaining > 0 && isIdle()) {
      const step = await root.call("consolidate", { milliseconds: STEP_MS, conflictThreshold: thresholdSetting() });
      [remaining, changed] = [step.remaining, changed || step.changed];
    }
    if (changed) roots.announce();
  };
  whenIdle(services, async (isIdle) => {
    for (const root of vscode.workspace.isTrusted ? roots.withStores : [])
      await consolidate(root, isIdle).catch((error: unknown) => log.warn(`Consolidation failed: ${messageOf(error)}`));
  });
}
