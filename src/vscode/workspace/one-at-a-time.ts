import type * as vscode from "vscode";
import { logError } from "./log";
import { track } from "./pending";

/**
 * Background work that events ask for. Asking while it runs makes it run once more afterwards, so a burst of changes
 * never builds a queue on the store thread. A failure goes to the log.
 */
export function oneAtATime(log: vscode.LogOutputChannel, work: () => Promise<void>): () => void {
  let [asked, isRunning] = [0, false];
  const run = async () => {
    isRunning = true;
    for (let answered = -1; answered !== asked;) {
      answered = asked;
      await work().catch((error: unknown) => logError(log, error));
    }
    isRunning = false;
  };
  return () => {
    asked++;
    if (!isRunning) void track(run());
  };
}
