// Keeps track of the work that is running or about to run, so that a test can wait for it to end.
import { setImmediate as nextTurn } from "node:timers/promises";
import * as vscode from "vscode";

const running = new Set<Promise<unknown>>();
const scheduled = new Set<() => void>();

export function track<T>(work: Promise<T>): Promise<T> {
  const untrack = () => running.delete(work);
  running.add(work);
  work.then(untrack, untrack);
  return work;
}

/** A `setTimeout` for a debounce. `waitUntilIdle` runs it without the delay. */
export function schedule(work: () => void, milliseconds: number): vscode.Disposable {
  const cancel = () => {
    clearTimeout(timer);
    scheduled.delete(run);
  };
  const run = () => {
    cancel();
    work();
  };
  const timer = setTimeout(run, milliseconds);
  scheduled.add(run);
  return new vscode.Disposable(cancel);
}

/** Resolves once nothing is running or scheduled. */
export async function waitUntilIdle(): Promise<void> {
  do {
    for (const run of scheduled) run();
    await Promise.allSettled(running);
    // Work that has just ended may start more.
    await nextTurn();
  } while (running.size + scheduled.size > 0);
}
