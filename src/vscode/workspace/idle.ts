import * as vscode from "vscode";
import type { Services } from "./feature";

/** The store thread answers nothing else during a step of idle work, so a step is short. */
export const STEP_MS = 15;

const QUIET_MS = 3000;
/** After slow work the next round waits this many times as long, so that it never takes much of the machine. */
const REST = 5;
/** Up to this long, work was not slow. It may only have waited its turn. */
const SLOW_MS = 1000;
const LONGEST_REST_MS = 60_000;

/**
 * Runs work once the stores or the files have changed and the user has then been quiet for a moment. Long work asks
 * `isIdle` between its steps, and if it stops for that reason it is run again later. It must not reject.
 */
export function whenIdle(
  { context, roots }: Pick<Services, "context" | "roots">,
  work: (isIdle: () => boolean) => Promise<void>,
): void {
  let timer: NodeJS.Timeout | undefined;
  let [isDue, isRunning, notBefore] = [true, false, 0];
  const postpone = () => {
    clearTimeout(timer);
    isDue ||= isRunning;
    if (isDue) timer = setTimeout(() => void run(), Math.max(QUIET_MS, notBefore - Date.now()));
  };
  const run = async () => {
    if (isRunning) return postpone();
    const start = Date.now();
    [isDue, isRunning] = [false, true];
    await work(() => !isDue);
    [isRunning, notBefore] = [false, Date.now() + Math.min(LONGEST_REST_MS, REST * (Date.now() - start - SLOW_MS))];
  };
  context.subscriptions.push(
    roots.onDidChange(() => {
      isDue = true;
      postpone();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && postpone()),
    vscode.window.onDidChangeActiveTextEditor(postpone),
    {
      dispose() {
        isDue = true;
        clearTimeout(timer);
      },
    },
  );
  postpone();
}
