import { setTimeout as delay } from "node:timers/promises";

const TIMEOUT = 30_000;

/** Repeats `attempt` until it returns true; `describe` words the failure from the state at that time. */
export async function waitFor(
  attempt: () => Promise<boolean>,
  describe: () => string | Promise<string>,
): Promise<void> {
  const deadline = Date.now() + TIMEOUT;
  while (!(await attempt())) {
    if (Date.now() > deadline) throw new Error(await describe());
    await delay(50);
  }
}

/** Whether a Playwright wait succeeded, for steps that are tried again. */
export function succeeds(wait: Promise<unknown>): Promise<boolean> {
  return wait.then(
    () => true,
    (error: unknown) => {
      if (error instanceof Error && error.name === "TimeoutError") return false;
      throw error;
    },
  );
}
