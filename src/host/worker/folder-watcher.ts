import { existsSync, type FSWatcher, watch } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../core/base/errors";
import { bestEffort, lstat } from "../../disk/files";

const RETRY_MS = 5000;

/**
 * Calls back when an entry of some folders comes, goes or changes. For one that does not exist, its parent is watched.
 * While the system refuses a watch, it calls back every few seconds instead.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private retry?: NodeJS.Timeout;
  private hasLogged = false;

  constructor(
    private readonly changed: () => void,
    private readonly log: (message: string) => void,
  ) {}

  /** Returns whether it began to watch a folder, in which case a change just before may have been missed. */
  watch(folders: string[]): boolean {
    clearTimeout(this.retry);
    const wanted = new Map(folders.map(nearestExisting).map((path) => [identityOf(path), path]));
    for (const key of this.watchers.keys()) if (!wanted.has(key)) this.stop(key);
    const before = this.watchers.size;
    for (const [key, path] of wanted) if (!this.watchers.has(key)) this.start(key, path);
    return this.watchers.size > before;
  }

  private start(key: string, path: string): void {
    const fail = (error: unknown) => {
      if (!this.hasLogged) this.log(`${path} cannot be watched, so its changes show late: ${messageOf(error)}`);
      this.hasLogged = true;
      this.stop(key);
      clearTimeout(this.retry);
      this.retry = setTimeout(this.changed, RETRY_MS).unref();
    };
    try {
      this.watchers.set(key, watch(path, this.changed).on("error", fail).unref());
    } catch (error) {
      fail(error);
    }
  }

  private stop(key: string): void {
    this.watchers.get(key)?.close();
    this.watchers.delete(key);
  }
}

/** A folder that was removed and made again is another folder. */
function identityOf(path: string): string {
  const stats = bestEffort(() => lstat(path));
  return [stats?.ino, stats?.birthtimeMs, path].join(" ");
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
