import type { MessagePort } from "node:worker_threads";

export interface MatcherThreadData {
  /** Jobs arrive on it, and their results go back in the same order. */
  port: MessagePort;
  /** Counts the results. The core is synchronous, so it waits on this. */
  answered: Int32Array;
}
