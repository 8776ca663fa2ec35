import { setTimeout as delay } from "node:timers/promises";

const GRACE = 3000;

/** Asks every process in a group to end, and kills those that outlast the grace period. */
export async function endGroup(id: number): Promise<void> {
  const deadline = Date.now() + GRACE;
  signalGroup(id, "SIGTERM");
  while (signalGroup(id, 0)) {
    if (Date.now() > deadline) {
      signalGroup(id, "SIGKILL");
      return;
    }
    await delay(50);
  }
}

/** False when the group has no process left. */
function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-id, signal);
  } catch {
    return false;
  }
}
