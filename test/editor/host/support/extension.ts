import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { TestApi } from "../../../../src/vscode/workspace/test-api";

const GIVE_UP_MS = 30_000;
const POLL_MS = 20;

const extension = vscode.extensions.getExtension<TestApi>("holdfast.holdfast");

export const manifest = extension.packageJSON.contributes;
export let api: TestApi;

export async function startExtension(): Promise<void> {
  api = await extension.activate();
}

/** Does what the extension does once the user has been quiet: the search for stale anchors, and consolidation. */
export async function runIdleJobs(): Promise<void> {
  await api.idleJobs.runDue();
  await api.waitUntilIdle();
}

/**
 * Repeats a check until it holds. It is for what starts outside the extension, such as a file watcher's event or a tab
 * that closes. The extension's own work needs only `api.waitUntilIdle`.
 */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + GIVE_UP_MS; ; await delay(POLL_MS)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
