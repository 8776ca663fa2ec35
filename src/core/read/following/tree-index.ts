import { posix } from "node:path";
import { fileHashes } from "../../analysis/code/fingerprint";
import { Source } from "../../analysis/code/source";
import { cached, VersionedCache } from "../../base/cache";
import { compareText, firstWhere, groupBy } from "../../base/lists";
import type { WorkspaceFiles } from "../../ports/files";

const MAX_SOURCES = 40;
const MAX_FILES_SEARCHED = 5000;
const LONGEST_LAG_MS = 5000;
const LANGUAGES = [
  /^\.[cm]?[jt]sx?$/,
  /^\.(c|cc|cpp|cxx|h|hpp|mm?)$/,
  /^\.(java|kt)$/,
  /^\.(s?css|less)$/,
  /^\.ya?ml$/,
];

const treeIndexes = new WeakMap<WorkspaceFiles, TreeIndex>();

export function treeIndexOf(files: WorkspaceFiles): TreeIndex {
  const tree = treeIndexes.get(files) ?? new TreeIndex(files, () => files.epoch);
  treeIndexes.set(files, tree);
  return tree;
}

interface HashedFile {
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
  private readonly hashedByLanguage = new VersionedCache<string, (HashedFile | undefined)[]>(1000);
  private readonly filesBySize = new WeakMap<object, Map<number | undefined, string[]>>();
  private readonly digests = new VersionedCache<string, string>(50_000);
  private lagging?: TreeIndex;

  /** `version` stays the same for as long as `versionNow` does. */
  constructor(
    private readonly files: WorkspaceFiles,
    private readonly versionNow: () => unknown,
    private readonly sources: Parsed<Source> = new Map(),
    private readonly hashes: Parsed<Uint32Array> = new Map(),
  ) {}

  /**
   * The same index, except that it may miss the last few seconds' edits while no file is added or removed. That saves a
   * series of writes from checking every file each time. A copy of some code that it misses is treated as made just
   * after the write.
   */
  get recent(): TreeIndex {
    return (this.lagging ??= new TreeIndex(this.files, laggingVersionOf(this.files), this.sources, this.hashes));
  }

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
    const language = languageOf(path);
    const listed = this.files.list();
    const all = this.filesByLanguage.get(listed, language, () =>
      listed.filter((file) => languageOf(file) === language).sort(compareText),
    );
    const folder = all.length > MAX_FILES_SEARCHED ? posix.dirname(path) : "";
    const [from, to] = this.nearestRanges.get(listed, `${language} ${folder}`, () => nearest(all, folder));
    const known = this.hashedByLanguage.get(this.version, language, () =>
      all.map((): HashedFile | undefined => undefined),
    );
    return all.slice(from, to).map((file, at) => (known[from + at] ??= { path: file, hashes: this.lineHashes(file) }));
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
    const now = this.versionNow();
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

/** This version changes only when the files' epoch does, so that one long use case reads the tree once. */
function laggingVersionOf(files: WorkspaceFiles): () => unknown {
  let version = { listing: [] as string[], until: 0 };
  let epoch = -1;
  return () => {
    if (epoch !== files.epoch && (files.list() !== version.listing || performance.now() > version.until))
      version = { listing: files.list(), until: performance.now() + LONGEST_LAG_MS };
    epoch = files.epoch;
    return version;
  };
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
