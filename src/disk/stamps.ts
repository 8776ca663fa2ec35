import type { Stats } from "node:fs";
import { bestEffort, lstat } from "./files";

/** A file system's clock ticks every few milliseconds, or, where it keeps whole seconds, every two as FAT does. */
const FINE_TICKS_MS = 100;
const COARSE_TICKS_MS = 2500;

/** Differs when a file is written, or a folder's entries change. It is reliable only if `isSettled`. */
export function signatureOf(stats?: Stats): string {
  return stats ? `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}` : "absent";
}

/** False for a file that changed so recently that it could change again within the same timestamp. */
export function isSettled(stats: Stats | undefined, time: number): boolean {
  if (!stats) return true;
  const tick = stats.mtimeMs % 1000 === 0 ? COARSE_TICKS_MS : FINE_TICKS_MS;
  return stats.mtimeMs < time - tick || stats.mtimeMs > Date.now() + tick;
}

/** Tells whether some files and folders are as they were at a time, which may be shortly before it is made. */
export class Stamps {
  private readonly taken: { path: string; ino?: number; mtimeMs?: number; ctimeMs?: number }[] = [];
  private readonly canCompare: boolean = true;

  constructor(paths: Iterable<string>, time = Date.now()) {
    for (const path of paths) {
      const stats = bestEffort(() => lstat(path));
      this.taken.push({ path, ino: stats?.ino, mtimeMs: stats?.mtimeMs, ctimeMs: stats?.ctimeMs });
      this.canCompare &&= isSettled(stats, time);
    }
  }

  areUnchanged(): boolean {
    return (
      this.canCompare &&
      this.taken.every(({ path, ino, mtimeMs, ctimeMs }) => {
        const stats = bestEffort(() => lstat(path));
        return stats?.ino === ino && stats?.mtimeMs === mtimeMs && stats?.ctimeMs === ctimeMs;
      })
    );
  }
}
