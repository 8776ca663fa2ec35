import { join, posix } from "node:path";
import { namesIn } from "../../disk/files";
import { inside, isReachable, type Place, readPlace } from "../layout";

// A workspace's personal folder is `<git common dir>/holdfast/<its path in the repository>`. When a workspace is renamed,
// the folder for its new path points to the old one, so that branches and worktrees with either name share it.

/** The folders in a personal folder that hold something worth keeping. */
export const KEPT_FOLDERS = ["journal", "written", "uses", "threads", "current-task", "evidence"];
/** The file that holds the path of the workspace whose personal folder is to be used instead. */
export const POINTER = "same-as";

const RESERVED = new Set([...KEPT_FOLDERS, POINTER, "tmp", "token"]);
const MAX_POINTERS = 8;

/** `path` is the workspace's, relative to the top of the repository and with `/`. */
export function personalFolderOf(commonFolder: string, path: string): Place {
  return folderNamedAfter(commonFolder, pathInUse(commonFolder, path));
}

/** The path that a workspace's personal folder is named after, once its pointers are followed. */
export function pathInUse(commonFolder: string, path: string): string {
  let current = path;
  for (let step = 0; step < MAX_POINTERS; step++) {
    const next = readPlace(inside(folderNamedAfter(commonFolder, current), POINTER))?.toString();
    if (next === undefined || next.split(/[/\\]/).includes("..")) break;
    current = next;
  }
  return current;
}

/** A part of the path that is also a name in a personal folder, such as `journal`, gets a `%` after it. */
export function folderNamedAfter(commonFolder: string, path: string): Place {
  const parts = path.split("/").map((part) => (isReserved(part.replace(/%+$/, "")) ? `${part}%` : part));
  return { base: commonFolder, path: join(commonFolder, "holdfast", ...parts) };
}

/** The paths of the workspaces that have something personal stored. */
export function pathsWithPersonalFolders(commonFolder: string): string[] {
  const paths = [""];
  const found: string[] = [];
  for (const path of paths) {
    const folder = folderNamedAfter(commonFolder, path);
    const names = isReachable(folder) ? namesIn(folder.path) : [];
    if (names.some((name) => KEPT_FOLDERS.includes(name))) found.push(path);
    for (const name of names.filter((each) => !isReserved(each)))
      paths.push(posix.join(path, isReserved(name.replace(/%+$/, "")) ? name.slice(0, -1) : name));
  }
  return found;
}

function isReserved(name: string): boolean {
  return RESERVED.has(name.toLowerCase());
}
