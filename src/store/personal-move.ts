import { rmdirSync, unlinkSync } from "node:fs";
import { bestEffort, lstat, namesIn, readFile, writeAtomically } from "./disk";
import { inside, isReachable, type Layout, type Place } from "./layout";

/**
 * Moves the personal folder out of `local/` once the workspace is in git. Each file is safe in its new place before
 * the old one goes, so a crash or a second process loses nothing. A folder that came with a checkout is left alone.
 */
export function movePersonalFolder(layout: Layout): void {
  const { localPersonal, personal, options } = layout;
  if (personal === localPersonal || options.readOnly || !isReachable(localPersonal)) return;
  if (!lstat(localPersonal.path) || options.isLocalTracked()) return;
  move(layout, localPersonal, personal, layout.make(inside(personal, "tmp")));
}

function move(layout: Layout, from: Place, to: Place, scratch: string): void {
  layout.make(to);
  for (const name of namesIn(from.path)) {
    const [source, target] = [inside(from, name), inside(to, name)];
    const stats = lstat(source.path);
    if (stats?.isDirectory()) move(layout, source, target, scratch);
    const bytes = stats?.isFile() ? bestEffort(() => readFile(source.path)) : undefined;
    if (!bytes) continue;
    if (!lstat(target.path)) writeAtomically(target.path, bytes, scratch, true);
    bestEffort(() => unlinkSync(source.path));
  }
  bestEffort(() => rmdirSync(from.path));
}
