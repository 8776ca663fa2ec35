import { unlinkSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { bestEffort, codeOf, linkBetween, lstat, makeFolder, readFile } from "../disk/files";

export const STORE_FOLDER = ".holdfast";

/** A folder, and the trusted folder above it. No link between the two is followed. */
export interface Place {
  base: string;
  path: string;
}

export interface LayoutOptions {
  root: string;
  /** Without git, the personal folder is `local/personal`. */
  personal?: Place;
  /** In an untrusted workspace nothing at all is written. */
  readOnly: boolean;
  /** Whether git tracks a file in `local/`, as it would in a repository that tries to plant one. */
  isLocalTracked(): boolean;
}

/** Where a workspace's files are. */
export class Layout {
  readonly store: Place;
  readonly local: Place;
  readonly localPersonal: Place;
  readonly personal: Place;

  constructor(readonly options: LayoutOptions) {
    this.store = { base: options.root, path: join(options.root, STORE_FOLDER) };
    this.local = inside(this.store, "local");
    this.localPersonal = inside(this.local, "personal");
    this.personal = options.personal ?? this.localPersonal;
  }

  /** Creates a folder, after making sure that git ignores it if it is in `local/`. */
  make(place: Place): string {
    if (`${place.path}${sep}`.startsWith(this.local.path + sep)) this.makeLocal();
    makeFolder(place.base, place.path);
    return place.path;
  }

  /** Reading must not give a store to a workspace that has none. */
  mayKeepCaches(): boolean {
    return !this.options.readOnly && lstat(this.store.path)?.isDirectory() === true;
  }

  /** In git the personal folder is outside the working tree, so a worktree with no store can count uses too. */
  mayKeepPersonalCaches(): boolean {
    return this.personal === this.localPersonal ? this.mayKeepCaches() : !this.options.readOnly;
  }

  /** For a message: relative to the workspace where that is possible. */
  show(path: string): string {
    const shown = relative(this.options.root, path);
    return shown.startsWith("..") ? path : shown.replaceAll(sep, "/");
  }

  private makeLocal(): void {
    makeFolder(this.local.base, this.local.path);
    const ignore = join(this.local.path, ".gitignore");
    const exists = lstat(ignore) !== undefined;
    if (exists && (bestEffort(() => readFile(ignore).toString().trim()) === "*" || this.options.isLocalTracked()))
      return;
    if (exists) bestEffort(() => unlinkSync(ignore));
    try {
      writeFileSync(ignore, "*\n", { flag: "wx" });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}

export function inside({ base, path }: Place, ...names: string[]): Place {
  return { base, path: join(path, ...names) };
}

export function isReachable({ base, path }: Place): boolean {
  return linkBetween(base, path) === undefined;
}

/** Undefined when the file is absent, unreadable or behind a link. */
export function readPlace(place: Place): Buffer | undefined {
  return bestEffort(() => (lstat(place.path) && isReachable(place) ? readFile(place.path) : undefined));
}
