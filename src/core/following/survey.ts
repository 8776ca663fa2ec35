import { posix } from "node:path";
import { fileHashes } from "../code/fingerprint";
import { firstWhere, Source } from "../code/source";
import { groupBy } from "../group-by";
import type { WorkspaceFiles } from "../workspace";

const MOST_SOURCES = 300;
const MOST_FILES_SEARCHED = 5000;
const FAMILIES = [/^\.[cm]?[jt]sx?$/, /^\.(c|cc|cpp|cxx|h|hpp|mm?)$/, /^\.(java|kt)$/, /^\.(s?css|less)$/, /^\.ya?ml$/];

const surveys = new WeakMap<WorkspaceFiles, Survey>();

export function surveyOf(files: WorkspaceFiles): Survey {
  const survey = surveys.get(files) ?? new Survey(files);
  surveys.set(files, survey);
  return survey;
}

/** What has been read of the working tree. A file is read again when its stamp moves. */
class Survey {
  private readonly sources = new Map<string, { stamp: string; value?: Source }>();
  private readonly hashes = new Map<string, { stamp: string; value?: Uint32Array }>();
  private answers = { epoch: -1, values: new Map<string, unknown>() };

  constructor(private readonly files: WorkspaceFiles) {}

  source(path: string): Source | undefined {
    if (this.sources.size > MOST_SOURCES) this.sources.delete(this.sources.keys().next().value ?? "");
    return this.parsed(this.sources, path, (text) => new Source(text, path));
  }

  /** The hashes of a file's lines, sorted. */
  lineHashes(path: string): Uint32Array {
    return this.parsed(this.hashes, path, fileHashes) ?? new Uint32Array();
  }

  /** The other files that code in this one could have gone to: those of its language, and the nearest if they are many. */
  relatives(path: string): { path: string; hashes: Uint32Array }[] {
    const family = familyOf(path);
    const all = this.remember(`family ${family}`, () => this.files.list().filter((file) => familyOf(file) === family));
    const folder = all.length > MOST_FILES_SEARCHED ? posix.dirname(path) : "";
    return this.remember(`relatives ${family} ${folder}`, () => {
      const nearest = folder
        ? all
            .map((file) => ({ file, shared: sharedLength(file, folder) }))
            .sort((a, b) => b.shared - a.shared)
            .map(({ file }) => file)
        : all;
      return nearest.slice(0, MOST_FILES_SEARCHED).map((file) => ({ path: file, hashes: this.lineHashes(file) }));
    });
  }

  /** The files with exactly these bytes. Only those of the right size are read. */
  filesWithDigest(digest?: string): string[] {
    if (!digest) return [];
    const bySize = this.remember("sizes", () =>
      groupBy(this.files.list().slice(0, 4 * MOST_FILES_SEARCHED), (file) => this.files.size(file)),
    );
    return (bySize.get(parseInt(digest)) ?? []).filter(
      (file) => this.remember(`digest ${file}`, () => this.files.digest(file)) === digest,
    );
  }

  /** Keeps an answer about the whole tree until the tree may have changed. The key must settle the answer's type. */
  remember<T>(key: string, work: () => T): T {
    if (this.answers.epoch !== this.files.epoch) this.answers = { epoch: this.files.epoch, values: new Map() };
    const { values } = this.answers;
    if (!values.has(key)) values.set(key, work());
    return values.get(key) as T;
  }

  private parsed<T>(
    cache: Map<string, { stamp: string; value?: T }>,
    path: string,
    parse: (text: string) => T,
  ): T | undefined {
    const stamp = this.files.stamp(path);
    if (stamp === undefined) return undefined;
    if (cache.get(path)?.stamp !== stamp) {
      const text = this.files.read(path);
      cache.set(path, { stamp, value: text === undefined ? undefined : parse(text) });
    }
    return cache.get(path)?.value;
  }
}

export function holds(hashes: Uint32Array, hash: number): boolean {
  return hashes[firstWhere(hashes.length, (index) => (hashes[index] ?? 0) >= hash)] === hash;
}

function familyOf(path: string): string {
  const extension = posix.extname(path).toLowerCase();
  return FAMILIES.find((family) => family.test(extension))?.source ?? extension;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
