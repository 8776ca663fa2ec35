import { posix } from "node:path";
import { cached, VersionedCache } from "../../base/cache";
import { firstWhere, groupBy } from "../../base/lists";
import type { WorkspaceFiles } from "../../ports/files";
import { filesInLanguageOf, languageOf, nearestInLanguageOf } from "./same-language";
import { type HashedFile, treeIndexOf } from "./tree-index";

/** After this long, every file is looked at again. */
const LONGEST_KEPT_MS = 60_000;
/** Copies are mostly made nearby, so this many files are looked at again much sooner. */
const NEAR_FILES = 300;
const NEAR_KEPT_MS = 5000;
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
 * Finds the files that may have the same code as one that is being anchored. It keeps an index of the files' lines and
 * sizes, so that a write reads only the new files and looks only at the near ones. A copy that is missed in this way is
 * treated as made just after the write. The caller checks each file, and that git does not ignore it.
 */
class Lookalikes {
  readonly since = performance.now();
  readonly epoch: number;
  private readonly known = new Map<string, HashedFile & { at: number }>();
  /** The files that have changed since they were first read, about which the indexes may be wrong. */
  private readonly edited = new Set<string>();
  private readonly sizes = new Map<string, number>();
  private readonly bySize = new WeakMap<string[], Map<number, string[]>>();
  private readonly searches = new VersionedCache<string[], { count: number; index?: Float64Array }>(100);
  private readonly nearChecks = new VersionedCache<string, true>(10_000);

  constructor(private readonly files: WorkspaceFiles) {
    this.epoch = files.epoch;
  }

  /** The other files of a path's language that may have `needed` of some line hashes. */
  mayHave(path: string, hashes: number[], needed: number): HashedFile[] {
    const unindexed = this.unindexed(path).filter((file) => languageOf(file) === languageOf(path));
    const indexed = this.indexedWith(path, hashes, needed);
    return (unindexed.length > 0 ? [...new Set([...indexed, ...unindexed])] : indexed)
      .filter((file) => file !== path)
      .map((file) => this.read(file));
  }

  /** The other files with exactly this one's bytes. */
  identicalTo(path: string, digest?: string): string[] {
    if (!digest) return [];
    const { files } = this;
    const { listed } = files.recentList();
    const sizeOf = (file: string) => cached(this.sizes, file, () => files.size(file) ?? -1);
    const bySize = cached(this.bySize, listed, () => groupBy(listed.slice(0, MAX_FILES_BY_SIZE), sizeOf));
    const first = treeIndexOf(files).lineHashes(path)[0];
    const size = parseInt(digest);
    const others = new Set([
      ...(bySize.get(size) ?? []),
      ...this.unindexed(path).filter((file) => files.size(file) === size),
    ]);
    return [...others].filter(
      (file) => file !== path && this.read(file).hashes[0] === first && files.digest(file) === digest,
    );
  }

  /** The new files, and those that are seen to have changed once the ones near a path have been looked at. */
  private unindexed(path: string): string[] {
    const { files } = this;
    const { listed, added } = files.recentList();
    this.nearChecks.get(treeIndexOf(files).version, `${posix.dirname(path)} ${languageOf(path)}`, () => {
      const [near, now] = [
        files.epoch === this.epoch ? [] : nearestInLanguageOf(listed, path, NEAR_FILES),
        performance.now(),
      ];
      for (const file of [...near, ...added]) {
        const before = this.known.get(file);
        if (!before || now - before.at < NEAR_KEPT_MS) continue;
        this.known.delete(file);
        if (this.read(file).hashes !== before.hashes) this.edited.add(file);
      }
      return true;
    });
    return [...added, ...this.edited];
  }

  private indexedWith(path: string, hashes: number[], needed: number): string[] {
    const { listed } = this.files.recentList();
    const paths = filesInLanguageOf(listed, path);
    const state = this.searches.get(listed, paths, () => ({ count: 0 }));
    if (++state.count <= SEARCHES_WITHOUT_INDEX || paths.length > FILE_PLACES) return nearestInLanguageOf(listed, path);

    const index = (state.index ??= this.indexOf(paths));
    const placeOf = (entry: number) => firstWhere(index.length, (at) => (index[at] ?? 0) >= entry);
    const lists = hashes.map((hash) => index.subarray(placeOf(hash * FILE_PLACES), placeOf((hash + 1) * FILE_PLACES)));
    // A file that has none of the rarest cannot have enough.
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, hashes.length - needed + 1);
    const places = new Set(rarest.flatMap((list) => Array.from(list, (entry) => entry % FILE_PLACES)));
    return [...places].sort((a, b) => a - b).map((place) => paths[place] ?? "");
  }

  private read(path: string): HashedFile {
    return cached(this.known, path, () => ({
      path,
      hashes: treeIndexOf(this.files).lineHashes(path),
      at: performance.now(),
    }));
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
