import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { HookIndexData } from "../../core/features/briefing/build-index";
import { foldersOf } from "../../core/model/anchors/path";
import { bestEffort, lstat } from "../../disk/files";
import { areUnchanged, isTouchedSince, type Stamps, stampsOf } from "../../disk/stamps";
import { isReachable } from "../../store/layout";
import { CacheFile } from "../../store/personal/cache-file";
import { findRepository, worktreeName } from "../git/locate";
import type { HookFolder } from "./hook-folder";

/** Raise this with any change to what the index holds. */
const VERSION = 4;
const LENGTH_DIGITS = 10;

interface Header {
  version: number;
  root: string;
  /** When the store and the tree were read, and until when no memory expires. */
  time: number;
  until: number;
  stamps: Stamps;
  gitStamps: Stamps;
  /** Each folder's inode, which tells it from one that has since taken its name. */
  folders: Partial<Record<string, number>>;
  sections: Partial<Record<string, [start: number, length: number]>>;
}

/**
 * One agent's hook index for one worktree: the length of the header, the header, and then each section as JSON. It is one
 * file so that it is replaced in one step.
 */
export class HookIndexFile {
  private readonly sections = new Map<string, unknown>();

  private constructor(
    private readonly descriptor: number,
    private readonly bodyStart: number,
    readonly header: Header,
  ) {}

  /** Runs some work on the index, if there is one and the store is as it was. */
  static with<T>(folder: HookFolder, reader: string, work: (index: HookIndexFile) => T): T | undefined {
    const { place } = fileOf(folder, reader);
    const descriptor = bestEffort(() => (isReachable(place) ? openSync(place.path, "r") : undefined));
    if (descriptor === undefined) return undefined;
    try {
      const length = Number(readAt(descriptor, 0, LENGTH_DIGITS));
      const header = JSON.parse(readAt(descriptor, LENGTH_DIGITS, length)) as Header;
      const isCurrent =
        header.version === VERSION &&
        header.root === folder.root &&
        Date.now() < header.until &&
        areUnchanged(header.stamps);
      return isCurrent ? work(new HookIndexFile(descriptor, LENGTH_DIGITS + length, header)) : undefined;
    } catch (error) {
      // The store answers in its place, and the index is written again.
      folder.log(`The hook index could not be used: ${String(error instanceof SyntaxError ? "it is damaged" : error)}`);
      fileOf(folder, reader).remove();
      return undefined;
    } finally {
      closeSync(descriptor);
    }
  }

  /** `time` is before the store and the tree were read. */
  static write(folder: HookFolder, reader: string, data: HookIndexData, time: number, gitFiles: string[]): void {
    const { root } = folder;
    const header: Header = {
      version: VERSION,
      root,
      time,
      until: data.until,
      stamps: folder.stampsOfMemories(data.sources, time, data.candidates),
      gitStamps: stampsOf(gitFiles, time),
      folders: Object.fromEntries(data.folders.map((path) => [path, lstat(join(root, path))?.ino])),
      sections: {},
    };
    let start = 0;
    const texts = data.sections.map(([name, value]) => {
      const text = JSON.stringify(value);
      header.sections[name] = [start, Buffer.byteLength(text)];
      start += Buffer.byteLength(text);
      return text;
    });
    const head = JSON.stringify(header);
    const file = fileOf(folder, reader);
    file.write(String(Buffer.byteLength(head)).padStart(LENGTH_DIGITS, "0") + head + texts.join(""));
    // A memory may have been forgotten meanwhile.
    if (!areUnchanged(header.stamps)) file.remove();
  }

  section(name: string): unknown {
    const place = this.header.sections[name];
    if (place && !this.sections.has(name))
      this.sections.set(name, JSON.parse(readAt(this.descriptor, this.bodyStart + place[0], place[1])));
    return this.sections.get(name);
  }

  isUnchanged(path: string): boolean {
    const { root, time, folders } = this.header;
    return [...foldersOf(path), path].every((each) => {
      const stats = bestEffort(() => lstat(join(root, each)));
      return stats !== undefined && (folders[each] === stats.ino || !isTouchedSince(join(root, each), time));
    });
  }
}

function fileOf({ layout, root }: HookFolder, reader: string): CacheFile {
  return new CacheFile(layout, `hooks-${worktreeName(findRepository(root))}-${reader}`);
}

function readAt(descriptor: number, start: number, length: number): string {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.toString("utf8", 0, readSync(descriptor, bytes, 0, length, start));
}
