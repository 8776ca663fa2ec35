import type { Activity } from "../core/workspace";
import { bestEffort, writeAtomically } from "./disk";
import { inside, readPlace, type Layout } from "./layout";

/** One small file for each memory that has an idle limit, holding when it was last seen. */
export function fileActivity(layout: Layout, now: () => Date): Activity {
  const folder = inside(layout.personal, "seen");
  const markSeen = (id: string) => {
    if (!layout.mayKeepCaches()) return;
    bestEffort(() => {
      layout.make(folder);
      writeAtomically(inside(folder, id).path, now().toISOString(), layout.make(inside(layout.personal, "tmp")), false);
    });
  };
  return {
    markSeen,
    lastSeen(id) {
      const time = new Date(readPlace(inside(folder, id))?.toString() ?? NaN);
      if (!Number.isNaN(time.getTime())) return time;
      markSeen(id);
      return now();
    },
  };
}
