const cleanups: (() => unknown)[] = [];

/** Runs when the case ends, whether it passes or fails. */
export function afterCase(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export async function runCleanups(): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}
