import { rmdirSync, unlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { bestEffort, lstat, namesIn, readFile, writeAtomically } from "../../disk/files";
import { inside, isReachable, type Layout, type Place, readPlace, STORE_FOLDER } from "../layout";
import { folderNamedAfter, KEPT_FOLDERS, pathInUse, pathsWithPersonalFolders, POINTER } from "./place";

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

/** Where a workspace is in its repository, and what git can tell of that. */
export interface WorkspaceInRepository {
  top: string;
  commonFolder: string;
  /** Relative to `top`, with `/`. */
  path: string;
  head(): string | undefined;
  wasRenamed(from: string, to: string): boolean;
}

/** Gives a workspace the personal folder that it had under another name. Returns whether its place has changed. */
export function followRenamedWorkspace(layout: Layout, workspace: WorkspaceInRepository): boolean {
  if (layout.options.readOnly) return false;
  const { commonFolder, path } = workspace;
  // Format 1's first release put no `%` after a reserved name.
  const unescaped = { base: commonFolder, path: join(commonFolder, "holdfast", path) };
  if (unescaped.path !== folderNamedAfter(commonFolder, path).path) moveKept(layout, unescaped, layout.personal);
  const formerPath = pathBeforeMove(layout, workspace) ?? pathBeforeCheckout(layout, workspace);
  if (formerPath === undefined) return false;
  const target = pathInUse(commonFolder, formerPath);
  const former = folderNamedAfter(commonFolder, target);
  if (former.path === layout.personal.path) return false;
  moveKept(layout, layout.personal, former);
  writeAtomically(join(layout.make(layout.personal), POINTER), target, layout.make(inside(former, "tmp")), true);
  return true;
}

/** `local/` goes along when the folder itself is moved, so it remembers the workspace's path. */
function pathBeforeMove(layout: Layout, { top, path }: WorkspaceInRepository): string | undefined {
  const marker = inside(layout.local, "path-in-repository");
  const before = readPlace(marker)?.toString().replaceAll(sep, "/");
  if (path === "" || before === path || !layout.mayKeepCaches() || layout.options.isLocalTracked()) return undefined;
  writeAtomically(marker.path, path, layout.make(inside(layout.local, "tmp")), false);
  const oldRoot = join(top, before ?? "");
  return before && oldRoot.startsWith(top + sep) && !lstat(join(oldRoot, STORE_FOLDER)) ? before : undefined;
}

/** A checkout moves only tracked files, so git is asked about each personal folder whose workspace has no journal here. */
function pathBeforeCheckout(layout: Layout, workspace: WorkspaceInRepository): string | undefined {
  const { top, commonFolder, path } = workspace;
  const own = pathInUse(commonFolder, path);
  const orphans = pathsWithPersonalFolders(commonFolder).filter(
    (other) => other !== own && other !== path && !lstat(join(top, other, STORE_FOLDER, "journal")),
  );
  if (orphans.length === 0) return undefined;
  // Reading the history is slow, so it is done once for each commit.
  const marker = inside(layout.local, "renames-checked");
  const state = JSON.stringify([workspace.head(), orphans]);
  if (readPlace(marker)?.toString() === state) return undefined;
  const former = orphans.find((other) => workspace.wasRenamed(other, path));
  if (former === undefined && layout.mayKeepCaches() && !layout.options.isLocalTracked())
    writeAtomically(marker.path, state, layout.make(inside(layout.local, "tmp")), false);
  return former;
}

function moveKept(layout: Layout, from: Place, to: Place): void {
  for (const name of KEPT_FOLDERS.filter((each) => lstat(inside(from, each).path)?.isDirectory()))
    move(layout, inside(from, name), inside(to, name), layout.make(inside(to, "tmp")));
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
