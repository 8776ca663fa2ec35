import { existsSync, type FSWatcher, watch } from "node:fs";
import { dirname } from "node:path";
import { bestEffort, lstat } from "../../disk/files";

/** Calls back when an entry of some folders comes, goes or changes. For one that does not exist, its parent is watched. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly changed: () => void) {}

  /** Returns whether it began to watch a folder, in which case a change just before may have been missed. */
  watch(folders: string[]): boolean {
    // A folder that was removed and made again is another folder.
    const wanted = new Map(
      folders
        .map(nearestExisting)
        .map((path) => [`${lstat(path)?.ino ?? ""} ${lstat(path)?.birthtimeMs ?? ""} ${path}`, path]),
    );
    for (const [key, watcher] of this.watchers) {
      if (wanted.has(key)) continue;
      watcher.close();
      this.watchers.delete(key);
    }
    const before = this.watchers.size;
    for (const [key, path] of wanted) {
      const watcher = this.watchers.has(key) ? undefined : bestEffort(() => watch(path, this.changed));
      if (watcher) this.watchers.set(key, watcher.on("error", this.changed).unref());
    }
    return this.watchers.size > before;
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
