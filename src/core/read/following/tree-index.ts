import { posix } from "node:path";
import { fileHashes } from "../../analysis/code/fingerprint";
import { Source } from "../../analysis/code/source";
import { cached, VersionedCache } from "../../base/cache";
import { compareText, firstWhere, groupBy } from "../../base/lists";
import type { WorkspaceFiles } from "../../ports/files";

const MAX_SOURCES = 40;
const MAX_FILES_SEARCHED = 5000;
const LANGUAGES = [
  /^\.[cm]?[jt]sx?$/,
  /^\.(c|cc|cpp|cxx|h|hpp|mm?)$/,
  /^\.(java|kt)$/,
  /^\.(s?css|less)$/,
  /^\.ya?ml$/,
];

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
  private readonly filesByLanguage = new VersionedCache<string, string[]>(1000);
  private readonly nearestRanges = new VersionedCache<string, [from: number, to: number]>(10_000);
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
    return this.parsed(this.hashes, path, fileHashes) ?? new Uint32Array();
  }

  /** The other files that code in this one could have gone to: those of its language, and the nearest if they are many. */
  sameLanguageFiles(path: string): HashedFile[] {
    const known = cached(this.hashed, this.version, () => new Map());
    return this.nearestInLanguageOf(path).map((file) =>
      cached(known, file, () => ({ path: file, hashes: this.lineHashes(file) })),
    );
  }

  /** Sorted. The same array until a file comes or goes. */
  filesInLanguageOf(path: string): string[] {
    const [language, listed] = [languageOf(path), this.files.list()];
    return this.filesByLanguage.get(listed, language, () =>
      listed.filter((file) => languageOf(file) === language).sort(compareText),
    );
  }

  nearestInLanguageOf(path: string): string[] {
    const all = this.filesInLanguageOf(path);
    if (all.length <= MAX_FILES_SEARCHED) return all;
    const folder = posix.dirname(path);
    return all.slice(
      ...this.nearestRanges.get(this.files.list(), `${languageOf(path)} ${folder}`, () => nearest(all, folder)),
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

function languageOf(path: string): string {
  const extension = posix.extname(path).toLowerCase();
  return LANGUAGES.find((language) => language.test(extension))?.source ?? extension;
}

/** The stretch of a sorted list whose paths have most in common with a folder's. */
function nearest(sorted: string[], folder: string): [from: number, to: number] {
  let from = firstWhere(sorted.length, (at) => (sorted[at] ?? "") >= folder);
  let to = from;
  const closeness = (file?: string) => (file === undefined ? -1 : sharedLength(file, folder));
  while (to - from < Math.min(sorted.length, MAX_FILES_SEARCHED)) {
    if (closeness(sorted[from - 1]) > closeness(sorted[to])) from--;
    else to++;
  }
  return [from, to];
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
