import { rmdirSync, unlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { bestEffort, lstat, namesIn, readFile, writeAtomically } from "../../disk/files";
import { inside, isReachable, type Layout, type Place, readPlace, STORE_FOLDER } from "../layout";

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

/**
 * The personal folder is named after the workspace's path in the repository. `local/` goes along when the workspace
 * is renamed, so it remembers that path, and the personal folder follows.
 */
export function followRenamedWorkspace(layout: Layout, top: string, placeFor: (root: string) => Place): void {
  const { root } = layout.options;
  const marker = inside(layout.local, "path-in-repository");
  const [before, now] = [readPlace(marker)?.toString(), relative(top, root)];
  if (now === "" || before === now || !layout.mayKeepCaches() || layout.options.isLocalTracked()) return;
  const oldRoot = join(top, before ?? "");
  if (before && oldRoot.startsWith(top + sep) && !lstat(join(oldRoot, STORE_FOLDER))) {
    for (const name of ["journal", "written", "uses", "threads", "current-task", "evidence"]) {
      const from = inside(placeFor(oldRoot), name);
      if (lstat(from.path))
        move(layout, from, inside(layout.personal, name), layout.make(inside(layout.personal, "tmp")));
    }
  }
  writeAtomically(marker.path, now, layout.make(inside(layout.local, "tmp")), false);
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
