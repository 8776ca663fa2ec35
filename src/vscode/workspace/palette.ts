import { setContext } from "./context-keys";
import type { Services } from "./feature";
import { oneAtATime } from "./one-at-a-time";

/** Keeps the context keys by which the palette and the menus hide the commands that have nothing to act on. */
export function startPalette({ context, roots, log }: Services): void {
  const update = oneAtATime(log, async () => {
    setContext("hasStore", roots.withStores.length > 0);
    const contents = await Promise.all(roots.withStores.map((root) => root.call("viewContents", {})));
    for (const key of ["hasMemories", "hasPrivate", "hasModules", "hasEvidence", "hasThreads"] as const)
      setContext(
        key,
        contents.some((each) => each[key]),
      );
  });
  context.subscriptions.push(roots.onDidChange(update));
  update();
}
