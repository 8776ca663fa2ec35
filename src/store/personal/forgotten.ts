import { writeFileSync } from "node:fs";
import { bestEffort, lstat, namesIn } from "../../disk/files";
import { inside, isReachable, type Layout } from "../layout";

// A database keeps traces of text that has left it, and a new worktree's starts as a copy of another's. So it can hold a
// memory whose tombstone never reaches its branch. Each tombstone that any worktree sees is therefore noted here, as an
// empty file, and a database that was built when there were fewer is built anew.

export function noteForgotten(layout: Layout, ids: Set<string>): void {
  if (ids.size === 0 || !layout.mayKeepPersonalCaches()) return;
  bestEffort(() => layout.make(folderOf(layout)));
  for (const id of isReachable(folderOf(layout)) ? ids : [])
    bestEffort(() => writeFileSync(inside(folderOf(layout), id).path, "", { flag: "wx" }));
}

export function countForgotten(layout: Layout): number {
  const { path } = folderOf(layout);
  return bestEffort(() => lstat(path) && namesIn(path).length) ?? 0;
}

function folderOf(layout: Layout) {
  return inside(layout.personal, "tmp", "forgotten");
}
