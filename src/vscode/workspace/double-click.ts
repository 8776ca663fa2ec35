import { setTimeout as delay } from "node:timers/promises";
import { prompts } from "../prompts/prompts";

const DOUBLE_CLICK_MS = 500;

let wasJustPressed = false;

/**
 * For a button that moves something on. The second half of a double click would land on the next step's button, or on the
 * row that has moved under the pointer, so it is ignored. A caller that awaits the command can run it again at once.
 */
export function ignoringDoubleClick(run: (...given: unknown[]) => unknown): (...given: unknown[]) => Promise<unknown> {
  return async (...given) => {
    // The palette gives no argument.
    if (given[0] === undefined) return run(...given);
    if (wasJustPressed) return prompts.status("Holdfast ignored the second click of a double click", 4000);
    wasJustPressed = true;
    const pause = delay(DOUBLE_CLICK_MS).then(() => (wasJustPressed = false));
    try {
      return await run(...given);
    } finally {
      await pause;
    }
  };
}
