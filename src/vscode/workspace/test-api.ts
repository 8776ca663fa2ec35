import { replacePrompts } from "../prompts/prompts";
import { contextKeys } from "./context-keys";
import type { Services } from "./feature";
import { waitUntilIdle } from "./pending";

export type TestApi = ReturnType<typeof createTestApi>;

/** What the extension exports when the editor runs it under test, and at no other time. */
export function createTestApi({ roots, idleJobs }: Services, features: Record<string, unknown>) {
  return {
    /** What each feature's start returned. The editor has no API to read a tree, a page or the status bar. */
    features,
    contextKeys,
    idleJobs,
    replacePrompts,
    waitUntilIdle,
    /** Reads what other processes have written, without waiting for the next poll. */
    async catchUp(): Promise<void> {
      roots.findNewStores();
      // Any use case reads the journals first.
      await Promise.all(roots.withStores.map((root) => root.call("getCurrentTask", {})));
      await waitUntilIdle();
    },
  };
}
