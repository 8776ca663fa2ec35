import { readdirSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../core/base/lists";
import { bestEffort } from "../../disk/files";
import { Stamps } from "../../disk/stamps";

/** Reading a folder costs about as much as looking at this many of its entries. */
const FEW = 3;

interface Folder {
  stamps: Stamps;
  /** Its files, and its folders with and without a `/`. A link is left out, because its target can go while it stays. */
  names: Set<string>;
}

/** Tells which of thousands of paths are gone, with one look at each of their folders. */
export class MissingPaths {
  private readonly folders = new Map<string, Folder>();
  private readonly grouped = new WeakMap<readonly string[], Map<string, Group>>();
  private wasAsked = false;

  constructor(
    private readonly root: string,
    private readonly exists: (path: string) => boolean,
  ) {}

  among(paths: readonly string[]): string[] {
    const groups = this.grouped.get(paths) ?? byFolder(paths);
    // What is read of a folder pays off in a process that asks again.
    const few = this.wasAsked ? 0 : FEW;
    this.wasAsked = true;
    this.grouped.set(paths, groups);
    const absent: string[] = [];
    for (const [name, group] of groups) {
      const folder = group.paths.length > few ? this.folder(name) : undefined;
      if (folder && group.seenIn !== folder) {
        group.seenIn = folder;
        group.unsure = group.paths.filter((path) => !folder.names.has(path.slice(name.length)));
      }
      for (const path of group.unsure) if (!this.exists(path)) absent.push(path);
    }
    return absent;
  }

  private folder(name: string): Folder {
    const known = this.folders.get(name);
    if (known?.stamps.areUnchanged()) return known;
    // With its `/`, the path of a link to a folder stands for that folder.
    const path = join(this.root, name, "/");
    const stamps = new Stamps([path]);
    const entries = this.exists(name) ? bestEffort(() => readdirSync(path, { withFileTypes: true })) : undefined;
    const names = new Set(
      entries?.flatMap((entry) =>
        entry.isDirectory() ? [entry.name, `${entry.name}/`] : entry.isFile() ? entry.name : [],
      ),
    );
    const folder = { stamps, names };
    this.folders.set(name, folder);
    return folder;
  }
}

interface Group {
  paths: string[];
  /**
   * The paths that are not among the folder's names. They may still exist in another letter case, or through a link.
   */
  unsure: string[];
  seenIn?: Folder;
}

function byFolder(paths: readonly string[]): Map<string, Group> {
  const groups = groupBy(paths, (path) => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1));
  return new Map(Array.from(groups, ([folder, members]) => [folder, { paths: members, unsure: members }]));
}
