import * as vscode from "vscode";
import { Cancelled } from "../../core/base/errors";
import type { Following } from "../../host/worker/client";
import { prompts } from "./prompts";
import { withCommas } from "../../core/base/text/plain";

/** Most work is over sooner than this, and shows nothing. */
const QUIET_MS = 400;

export interface Job extends Following {
  token: vscode.CancellationToken;
  /** Names a step whose length is not known. */
  say(message: string): void;
  stopIfCancelled(): void;
}

/**
 * Runs work that may take long, under a notification with a bar and a Cancel button. A cancel rejects with `Cancelled`.
 * Work that has begun to write runs to its end instead, and the user is told so.
 */
export async function withProgress<T>(title: string, work: (job: Job) => Promise<T>): Promise<T> {
  const source = new vscode.CancellationTokenSource();
  const controller = new AbortController();
  let bar: vscode.Progress<{ message?: string; increment?: number }> | undefined;
  let [latest, shownPercent] = [{ message: "", percent: 0 }, 0];
  const show = (message: string, percent: number) => {
    latest = { message, percent };
    if (!bar) return;
    // The bar can only move on, so a later step that starts from nothing shows in the words alone.
    bar.report({ message, increment: percent > shownPercent ? percent - shownPercent : undefined });
    shownPercent = Math.max(shownPercent, percent);
  };
  const done = work({
    signal: controller.signal,
    token: source.token,
    say: (message) => show(message, 0),
    report: ({ step, done: part, total }) =>
      show(`${step}, ${withCommas(part)} of ${withCommas(total)}`, (100 * part) / total),
    stopIfCancelled() {
      if (controller.signal.aborted) throw new Cancelled();
    },
  });
  const timer = setTimeout(() => {
    void prompts.progress(title, (progress, token) => {
      bar = progress;
      show(latest.message, latest.percent);
      token.onCancellationRequested(() => {
        controller.abort();
        source.cancel();
      });
      return done.catch(() => undefined);
    });
  }, QUIET_MS);
  try {
    const result = await done;
    if (controller.signal.aborted)
      void prompts.warn(`${title}: it had gone too far to cancel, and was finished whole.`);
    return result;
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}

/** For work that changes nothing, which a cancel ends even if its answer had been found. */
export function whileReading<T>(title: string, work: (job: Job) => Promise<T>): Promise<T> {
  return withProgress(title, async (job) => {
    const result = await work(job);
    job.stopIfCancelled();
    return result;
  });
}
