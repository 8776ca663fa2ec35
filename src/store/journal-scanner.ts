import type { Stats } from "node:fs";
import { join, sep } from "node:path";
import { lstat, namesIn } from "./disk";
import { isReachable, type Place } from "./layout";

/** A folder that changed this recently could change again without its timestamps moving. FAT ticks every 2 s. */
const SETTLING_MS = 2500;

export const LINK_STAMP = "link";

interface Listing {
  signature?: string;
  /** Whether an equal signature proves that no entry came or went. */
  settled: boolean;
  stamps: Map<string, string>;
  subfolders: string[];
}

/** Finds the files of one journal that are new, edited or gone, and looks only into folders that changed. */
export class JournalScanner {
  private listings = new Map<string, Listing>();

  constructor(readonly place: Place) {}

  /** Starts again from the files that a database holds, as names and stamps. */
  reset(known: Iterable<[name: string, stamp: string]> = []): void {
    this.listings = new Map();
    for (const [name, stamp] of known) {
      const slash = name.indexOf("/");
      this.listing(name.slice(0, slash + 1)).stamps.set(name.slice(slash + 1), stamp);
    }
  }

  /** Makes the next scan look at every file, which is the only way to see one that was edited in place. */
  distrust(): void {
    for (const listing of this.listings.values()) listing.signature = undefined;
  }

  /** After this process adds a file, the next scan of its folder need only look at new names. */
  writing(name: string, write: () => void): void {
    const folder = name.slice(0, name.indexOf("/") + 1);
    const signature = () => signatureOf(lstat(join(this.place.path, folder)));
    const listing = this.listings.get(folder);
    const upToDate = listing?.signature === signature();
    write();
    if (listing && upToDate) Object.assign(listing, { signature: signature(), settled: false });
  }

  /** The new stamp of each file that differs from the last scan; undefined for one that is gone. */
  scan(): Map<string, string | undefined> {
    const differences = new Map<string, string | undefined>();
    const reachable = isReachable(this.place);
    this.scanFolder("", reachable, differences);
    const present = new Set(this.listing("").subfolders);
    for (const folder of new Set([...this.listings.keys(), ...present])) {
      if (folder !== "") this.scanFolder(folder, present.has(folder), differences);
    }
    return differences;
  }

  private scanFolder(folder: string, reachable: boolean, differences: Map<string, string | undefined>): void {
    const path = join(this.place.path, folder.slice(0, -1));
    const listing = this.listing(folder);
    const stats = reachable ? lstat(path) : undefined;
    const signature = signatureOf(stats);
    if (listing.signature === signature && listing.settled) return;

    const settled = !stats || Date.now() - Math.max(stats.mtimeMs, stats.ctimeMs) > SETTLING_MS;
    const namesOnly = listing.signature === signature && !settled;
    const stamps = new Map<string, string>();
    const subfolders: string[] = [];
    for (const name of stats?.isDirectory() ? namesIn(path) : []) {
      const known = listing.stamps.get(name);
      const stamp = namesOnly && known !== undefined ? known : stampOf(path + sep + name);
      if (stamp === "folder" && folder === "") subfolders.push(`${name}/`);
      if (stamp === undefined || stamp === "folder" || (stamp !== LINK_STAMP && !name.endsWith(".json"))) continue;
      stamps.set(name, stamp);
      if (stamp !== known) differences.set(folder + name, stamp);
    }
    for (const name of listing.stamps.keys()) if (!stamps.has(name)) differences.set(folder + name, undefined);
    this.listings.set(folder, { signature, settled, stamps, subfolders });
  }

  private listing(folder: string): Listing {
    const listing = this.listings.get(folder) ?? { settled: false, stamps: new Map(), subfolders: [] };
    this.listings.set(folder, listing);
    return listing;
  }
}

function stampOf(path: string): string | undefined {
  const stats = lstat(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return LINK_STAMP;
  return stats.isDirectory() ? "folder" : `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function signatureOf(stats?: Stats): string {
  return stats ? `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}` : "absent";
}
