import { fileHashes } from "../../analysis/code/fingerprint";
import { Source } from "../../analysis/code/source";
import { cached, VersionedCache } from "../../base/cache";
import { groupBy } from "../../base/lists";
import type { WorkspaceFiles } from "../../ports/files";
import { MAX_FILES_SEARCHED, nearestInLanguageOf } from "./same-language";

const MAX_SOURCES = 40;
const NO_HASHES = new Uint32Array();

const treeIndexes = new WeakMap<WorkspaceFiles, TreeIndex>();

export function treeIndexOf(files: WorkspaceFiles): TreeIndex {
  const tree = treeIndexes.get(files) ?? new TreeIndex(files);
  treeIndexes.set(files, tree);
  return tree;
}

export interface HashedFile {
  path: string;
  hashes: Uint32Array;
}

type Parsed<T> = Map<string, { stamp: string; value?: T }>;

/** Caches what has been read of the working tree. A file is read again when its stamp changes. */
class TreeIndex {
  /** For each glob, the file that it last matched. */
  readonly lastMatches = new Map<string, string>();
  /** The list of files as it last was, which is a good place to look for a new one. */
  lastListed: string[] = [];
  private current = { of: undefined as unknown };
  private readonly hashed = new WeakMap<object, Map<string, HashedFile>>();
  private readonly filesBySize = new WeakMap<object, Map<number | undefined, string[]>>();
  private readonly digests = new VersionedCache<string, string>(50_000);
  private readonly sources: Parsed<Source> = new Map();
  private readonly hashes: Parsed<Uint32Array> = new Map();

  constructor(private readonly files: WorkspaceFiles) {}

  source(path: string): Source | undefined {
    if (this.sources.size > MAX_SOURCES) this.sources.delete(this.sources.keys().next().value ?? "");
    return this.parsed(this.sources, path, (text) => new Source(text, path));
  }

  /** The hashes of a file's lines, sorted. */
  lineHashes(path: string): Uint32Array {
    return this.parsed(this.hashes, path, fileHashes) ?? NO_HASHES;
  }

  /** The other files that code in this one could have gone to: those of its language, and the nearest if they are many. */
  sameLanguageFiles(path: string): HashedFile[] {
    const known = cached(this.hashed, this.version, () => new Map());
    return nearestInLanguageOf(this.files.list(), path).map((file) =>
      cached(known, file, () => ({ path: file, hashes: this.lineHashes(file) })),
    );
  }

  /** The files with exactly these bytes. Only those of the right size are read. */
  filesWithDigest(digest?: string): string[] {
    if (!digest) return [];
    const bySize = cached(this.filesBySize, this.version, () =>
      groupBy(this.files.list().slice(0, 4 * MAX_FILES_SEARCHED), (file) => this.files.size(file)),
    );
    return (bySize.get(parseInt(digest)) ?? []).filter(
      (file) => this.digests.get(this.version, file, () => this.files.digest(file) ?? "") === digest,
    );
  }

  /** The key for caching an answer about the whole tree. It is replaced when the tree may have changed. */
  get version(): object {
    const now = this.files.epoch;
    if (now !== this.current.of) this.current = { of: now };
    return this.current;
  }

  private parsed<T>(cache: Parsed<T>, path: string, parse: (text: string) => T): T | undefined {
    const stamp = this.files.stamp(path);
    if (stamp === undefined) return undefined;
    if (cache.get(path)?.stamp !== stamp) {
      const text = this.files.read(path);
      cache.set(path, { stamp, value: text === undefined ? undefined : parse(text) });
    }
    return cache.get(path)?.value;
  }
}

/** A search for moved code asks this of every file, so it does without `firstWhere` and its callback. */
export function containsHash(hashes: Uint32Array, hash: number): boolean {
  let [low, high] = [0, hashes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((hashes[middle] ?? 0) < hash) low = middle + 1;
    else high = middle;
  }
  return hashes[low] === hash;
}
