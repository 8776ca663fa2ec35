import { cached, VersionedCache } from "../../base/cache";
import { firstWhere, groupBy } from "../../base/lists";
import type { WorkspaceFiles } from "../../ports/files";
import { type HashedFile, treeIndexOf } from "./tree-index";

/** After this long, every file is looked at again. */
const LONGEST_KEPT_MS = 5000;
const MAX_FILES_BY_SIZE = 20_000;
/** An index of all lines pays for itself after this many searches, as in an import. */
const SEARCHES_WITHOUT_INDEX = 100;
/** An entry of that index is one number: a line's hash, and below it the file's place. */
const FILE_PLACES = 2 ** 20;

const all = new WeakMap<WorkspaceFiles, Lookalikes>();

export function lookalikesOf(files: WorkspaceFiles): Lookalikes {
  const known = all.get(files);
  if (known && (known.epoch === files.epoch || performance.now() - known.since < LONGEST_KEPT_MS)) return known;
  const fresh = new Lookalikes(files);
  all.set(files, fresh);
  return fresh;
}

/**
 * Finds the files that may have the same code as one that is being anchored. A new file is read at once, and a known one
 * is not looked at again for some seconds, so that a series of writes costs one look at every file. A copy that is missed in
 * this way is treated as made just after the write.
 */
class Lookalikes {
  readonly since = performance.now();
  readonly epoch: number;
  private readonly hashed = new Map<string, HashedFile>();
  private readonly sizes = new Map<string, number>();
  private readonly bySize = new WeakMap<string[], Map<number, string[]>>();
  private readonly searches = new VersionedCache<string[], { count: number; index?: Float64Array }>(100);

  constructor(private readonly files: WorkspaceFiles) {
    this.epoch = files.epoch;
  }

  /** The files of a path's language that may have `needed` of some line hashes, in order. The caller checks each. */
  mayHave(path: string, hashes: number[], needed: number): HashedFile[] {
    const tree = treeIndexOf(this.files);
    const paths = tree.filesInLanguageOf(path);
    const state = this.searches.get(this.files.list(), paths, () => ({ count: 0 }));
    if (++state.count <= SEARCHES_WITHOUT_INDEX || paths.length > FILE_PLACES)
      return tree.nearestInLanguageOf(path).map((each) => this.read(each));

    const index = (state.index ??= this.indexOf(paths));
    const placeOf = (entry: number) => firstWhere(index.length, (at) => (index[at] ?? 0) >= entry);
    const lists = hashes.map((hash) => index.subarray(placeOf(hash * FILE_PLACES), placeOf((hash + 1) * FILE_PLACES)));
    // A file that has none of the rarest cannot have enough.
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, hashes.length - needed + 1);
    const places = new Set(rarest.flatMap((list) => Array.from(list, (entry) => entry % FILE_PLACES)));
    return [...places].sort((a, b) => a - b).map((place) => this.read(paths[place] ?? ""));
  }

  /** The other files with exactly this one's bytes. */
  identicalTo(path: string, digest?: string): string[] {
    const { files } = this;
    const sizeOf = (file: string) => cached(this.sizes, file, () => files.size(file) ?? -1);
    const bySize = cached(this.bySize, files.list(), () => groupBy(files.list().slice(0, MAX_FILES_BY_SIZE), sizeOf));
    const first = treeIndexOf(files).lineHashes(path)[0];
    const others = (digest && bySize.get(parseInt(digest))) || [];
    return others.filter(
      (file) => file !== path && this.read(file).hashes[0] === first && files.digest(file) === digest,
    );
  }

  private read(path: string): HashedFile {
    return cached(this.hashed, path, () => ({ path, hashes: treeIndexOf(this.files).lineHashes(path) }));
  }

  private indexOf(paths: string[]): Float64Array {
    const hashed = paths.map((path) => this.read(path).hashes);
    const index = new Float64Array(hashed.reduce((total, { length }) => total + length, 0));
    let next = 0;
    for (const [place, hashes] of hashed.entries())
      for (const hash of hashes) index[next++] = hash * FILE_PLACES + place;
    return index.sort();
  }
}
