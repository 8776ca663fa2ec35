import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { WorkspaceFiles } from "../core/workspace";
import { bestEffort } from "../store/disk";
import { STORE_FOLDER } from "../store/layout";
import { decodeText } from "./decode";
import { isOutsideStore, type GitCommands } from "./git";

const LARGEST_SOURCE_BYTES = 8 * 1024 * 1024;
const MOST_FILES_WALKED = 200_000;
const NEVER_WALKED = new Set([".git", "node_modules", STORE_FOLDER]);

/** The files of a workspace, whose root is a real path. */
export class DiskFiles implements WorkspaceFiles {
  epoch = 0;
  refreshedAt = 0;
  private listing?: string[];
  private readonly unsaved = new Map<string, { text: string; stamp: string }>();
  private edits = 0;

  constructor(
    readonly root: string,
    private readonly git: GitCommands,
    readonly ignoreCase = process.platform === "win32" || process.platform === "darwin",
  ) {}

  relative(absolutePath: string): string | undefined {
    // "C:/x" is absolute only on Windows. Anywhere else it names no file of ours.
    if (!isAbsolute(absolutePath)) return undefined;
    return pathInside(this.root, resolve(absolutePath)) ?? pathInside(this.root, realPathOf(resolve(absolutePath)));
  }

  kindOf(path: string): "file" | "folder" | undefined {
    const stats = this.stat(path);
    return stats?.isDirectory() ? "folder" : stats?.isFile() ? "file" : undefined;
  }

  /** Drops what is known of the tree as a whole. */
  refresh(): void {
    this.epoch++;
    this.refreshedAt = Date.now();
    this.listing = undefined;
    this.git.refresh();
  }

  /** The editor's text of a file stands in for the one on disk, until it is taken away with null. */
  setUnsaved(path: string, text: string | null): void {
    if (text === null) this.unsaved.delete(path);
    else this.unsaved.set(path, { text, stamp: `unsaved ${this.edits++}` });
  }

  realPath(path: string): string | undefined {
    return bestEffort(() => pathInside(this.root, realpathSync.native(join(this.root, path))));
  }

  size(path: string): number | undefined {
    return bestEffort(() => lstatSync(join(this.root, path)).size);
  }

  digest(path: string): string | undefined {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size === 0 || stats.size > LARGEST_SOURCE_BYTES) return undefined;
    return bestEffort(
      () =>
        `${stats.size} ${createHash("sha256")
          .update(readFileSync(join(this.root, path)))
          .digest("hex")
          .slice(0, 12)}`,
    );
  }

  stamp(path: string): string | undefined {
    const stats = this.stat(path);
    return stats?.isFile()
      ? (this.unsaved.get(path)?.stamp ?? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`)
      : undefined;
  }

  read(path: string): string | undefined {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > LARGEST_SOURCE_BYTES) return undefined;
    const text = this.unsaved.get(path)?.text ?? bestEffort(() => decodeText(readFileSync(join(this.root, path))));
    return text?.includes("\0") ? undefined : text;
  }

  list(): string[] {
    if (this.listing) return this.listing;
    // Git lists nothing in a folder that it ignores as a whole.
    const listed = this.git.listFiles()?.filter(isOutsideStore);
    return (this.listing = listed?.length ? listed : this.walk());
  }

  /** Undefined for a path that a link takes outside the workspace. */
  private stat(path: string) {
    return bestEffort(() => {
      const stats = statSync(join(this.root, path), { throwIfNoEntry: false });
      return stats && this.realPath(path) !== undefined ? stats : undefined;
    });
  }

  private walk(): string[] {
    const files: string[] = [];
    const folders = [""];
    for (const folder of folders) {
      if (files.length > MOST_FILES_WALKED) break;
      for (const entry of bestEffort(() => readdirSync(join(this.root, folder), { withFileTypes: true })) ?? []) {
        if (entry.isFile() || (entry.isSymbolicLink() && this.kindOf(folder + entry.name) !== "folder"))
          files.push(folder + entry.name);
        else if (entry.isDirectory() && !NEVER_WALKED.has(entry.name)) folders.push(`${folder}${entry.name}/`);
      }
    }
    return files;
  }
}

export function pathInside(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, "/");
}

/** Resolves the links in as much of a path as exists. A workspace is often opened through one, as /tmp is on macOS. */
export function realPathOf(path: string): string {
  const parent = dirname(path);
  return (
    bestEffort(() => realpathSync.native(path)) ?? (parent === path ? path : join(realPathOf(parent), basename(path)))
  );
}
