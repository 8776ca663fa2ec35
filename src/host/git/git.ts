import { resolve } from "node:path";
import { HoldfastError } from "../../core/base/errors";
import type { Commit, Git } from "../../core/ports/git";
import { JournalScanner } from "../../store/journal/scanner";
import { STORE_FOLDER } from "../../store/layout";
import { decodeText } from "../files/decode";
import { findRepository, isSparse } from "./locate";
import { readPatches } from "./patches";
import { GitStatus } from "./status";

const MAX_TEXTS = 5000;
const MAX_COMMITS = 200;
/** An entry of the reflog that makes no commit. Git does not translate these words. */
const ONLY_MOVES_HEAD = /^\w+ (checkout:|reset:|[^:]*\((start|finish|abort)\):|(?!commit).*: fast-forward$)/i;
/** A store can have many more files than the code does. */
const NOT_IGNORED = ["--exclude-standard", "--", ".", `:(exclude)${STORE_FOLDER}`];

/** Questions about a working tree and its history. Each answer is the empty one when git is missing, fails or is not allowed. */
export class GitCommands extends GitStatus implements Git {
  /** Answers that depend on the working tree, until `refresh`. */
  private answers: { ignored?: string[]; uncommitted?: ReturnType<Git["uncommitted"]>; head?: { commit?: string } } =
    {};
  /** What became of each path that was asked about: its new name, or undefined if it was deleted. */
  private history?: { head: string; asked: Set<string>; newNames: Map<string, string | undefined> };

  /** Whether a commit could pick the file up. If git cannot say, it could. */
  couldCommit(absolutePath: string): boolean {
    return (
      findRepository(this.root) !== undefined &&
      this.spawn(["check-ignore", "--quiet", "--", absolutePath])?.status !== 0
    );
  }

  /**
   * The tracked and untracked files that are not ignored. `deleted` are the tracked ones that are gone, `leftOut` those
   * that a sparse checkout omits, and `error` is why git gave no list in a repository.
   */
  listFiles(): { files: string[]; deleted: string[]; leftOut: string[]; error?: string } {
    // Each entry starts with a letter and a space, and a deleted file has a second one with "R".
    const entries = this.fields("ls-files", "-z", "-t", "--cached", "--others", "--deleted", ...NOT_IGNORED) ?? [];
    const deleted = new Set(entries.filter((entry) => entry.startsWith("R")).map((entry) => entry.slice(2)));
    const files = [...new Set(entries.map((entry) => entry.slice(2)))].filter((file) => !deleted.has(file));
    const leftOut = entries.filter((entry) => entry.startsWith("S")).map((entry) => entry.slice(2));
    return { files, deleted: [...deleted], leftOut, error: this.lastError };
  }

  /** Whether a sparse checkout leaves out any of the store's files. */
  omitsStore(): boolean {
    const entries = isSparse(this.root) ? this.fields("ls-files", "-z", "-t", "--", STORE_FOLDER) : undefined;
    return entries?.some((entry) => entry.startsWith("S")) ?? false;
  }

  /** The topmost folders that are neither tracked nor ignored, empty ones too, each with its `/`. */
  untrackedFolders(): string[] {
    const entries = this.fields("ls-files", "-z", "--others", "--directory", ...NOT_IGNORED) ?? [];
    return entries.filter((entry) => entry.endsWith("/"));
  }

  changesElsewhere(): Set<string> {
    const journal = `${STORE_FOLDER}/journal/`;
    const options = [
      "--all",
      "--full-history",
      "--no-renames",
      "--diff-filter=A",
      "--name-only",
      "--relative",
      "--format=",
      "-z",
    ];
    const committed =
      this.fields("log", ...options, "--", journal)?.map((path) => path.trim().slice(journal.length)) ?? [];
    const prefix = this.prefix();
    const worktrees = this.run("worktree", "list", "--porcelain")?.match(/(?<=^worktree ).+/gm) ?? [];
    const others = worktrees.map((top) => resolve(top, prefix)).filter((root) => root !== this.root);
    const inWorktrees = others.flatMap((root) => [
      ...new JournalScanner({ base: root, path: resolve(root, journal) }).scan().keys(),
    ]);
    return new Set([...committed, ...inWorktrees]);
  }

  ignored(): string[] {
    return (this.answers.ignored ??=
      this.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory") ?? []);
  }

  uncommitted(): ReturnType<Git["uncommitted"]> {
    if (this.answers.uncommitted) return this.answers.uncommitted;
    const changes = parseStatuses(this.fields("diff-index", "-z", "--name-status", "-M", "--relative", "HEAD"));
    return (this.answers.uncommitted = {
      added: [...changes.flatMap(({ to }) => to ?? []), ...this.untracked()],
      deleted: changes.flatMap(({ from }) => from ?? []),
      renamed: new Map(changes.flatMap(({ from, to }) => (from && to ? [[from, to]] : []))),
    });
  }

  workingChanges(): ReturnType<Git["workingChanges"]> {
    const changed = this.changedSince("HEAD");
    return { changed: changed.filter(isOutsideStore), untracked: this.untracked().filter(isOutsideStore) };
  }

  diffOf(path: string): string | undefined {
    return this.run("--literal-pathspecs", "diff-index", "--patch", "--relative", "HEAD", "--", path);
  }

  commits(most: number): Commit[] {
    const options = ["--no-merges", "--no-renames", "--name-only", "--relative", "--encoding=UTF-8"];
    // No message or path is empty, so two NULs in a row can only start a commit.
    const log = this.run("log", "-z", `--max-count=${most}`, ...options, "--format=%x00%x00%H %B", "--", ".") ?? "";
    return log.split(/\0{2,}(?=[0-9a-f]{40,64} )/).flatMap((entry) => {
      const [head = "", ...files] = entry.split("\0");
      const [, id, message = ""] = /^(\w+) ([^]*)/.exec(head) ?? [];
      return id
        ? [
            {
              id,
              message,
              files: files.map((file) => file.replace(/^\n/, "")).filter((file) => file && isOutsideStore(file)),
            },
          ]
        : [];
    });
  }

  lineChanges(commit: string, oldPath: string, path: string): ReturnType<Git["lineChanges"]> {
    const options = ["--no-ext-diff", "--no-textconv", "--diff-algorithm=myers", "--ignore-all-space", "--unified=0"];
    const diff = /^[0-9a-f]{40,64}$/.test(commit)
      ? this.run("--literal-pathspecs", "diff", ...options, `${commit}:./${oldPath}`, "--", path)
      : undefined;
    return diff === undefined
      ? undefined
      : Array.from(
          diff.matchAll(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/gm),
          ([, start, removed = "1", added = "1"]) => ({
            start: Number(start) + Number(removed === "0"),
            removed: Number(removed),
            added: Number(added),
          }),
        );
  }

  filesChangedFrom(commit: string): string[] {
    const options = ["-z", "--name-only", "--no-renames", "--diff-filter=DM", "--relative"];
    return /^[0-9a-f]{7,64}$/.test(commit)
      ? (this.fields("diff-index", ...options, commit, "--") ?? []).filter(isOutsideStore)
      : [];
  }

  firstParents(most: number): string[] {
    return this.run("rev-list", "--first-parent", `--max-count=${most}`, "HEAD", "--")?.match(/\w+/g) ?? [];
  }

  lastCommitChanging(path: string, text?: string): string | undefined {
    const options = ["--max-count=1", "--format=%H", "--no-textconv", "--no-renames", ...(text ? [`-S${text}`] : [])];
    return this.run("--literal-pathspecs", "log", ...options, "--", path)?.trim() || undefined;
  }

  prefix(): string {
    return this.run("rev-parse", "--show-prefix")?.trim() ?? "";
  }

  isIgnored(path: string): boolean {
    return this.spawn(["check-ignore", "--quiet", "--no-index", "--", path])?.status === 0;
  }

  /** Whether commits on any branch moved one workspace's folder to another's, or back. Both are relative to the top. */
  wasRenamed(first: string, second: string): boolean {
    const folders = [first, second].map((folder) => folder && `${folder}/`);
    const paths = folders.map((folder) => `:(top,literal)${folders.includes("") ? folder + STORE_FOLDER : folder}`);
    const log = this.fields(
      "log",
      "--all",
      "--format=",
      "-z",
      "--name-status",
      "-M",
      "--diff-filter=DR",
      "--",
      ...paths,
    );
    const changes = parseStatuses(log);
    return [folders, folders.toReversed()].some(([old = "", now = ""]) => {
      const left = changes.filter(
        ({ from, to }) => from?.startsWith(old) && !(old && to?.startsWith(old) && !to.startsWith(now)),
      );
      const moved = left.filter(({ from = "", to }) => to === now + from.slice(old.length));
      return moved.some(({ from }) => from?.startsWith(`${old}${STORE_FOLDER}/`)) || moved.length > left.length / 2;
    });
  }

  committedTexts(paths: string[], commit = "HEAD"): Map<string, string> {
    const asked = paths.slice(0, MAX_TEXTS).filter((path) => !path.includes("\n"));
    const texts =
      paths.length > MAX_TEXTS ? this.committedTexts(paths.slice(MAX_TEXTS), commit) : new Map<string, string>();
    let rest =
      asked.length > 0
        ? this.spawn(
            ["cat-file", "--batch"],
            asked.map((path) => `${commit}:./${path}`),
          )?.stdout
        : undefined;
    for (const path of asked) {
      if (!rest?.length) break;
      const start = rest.indexOf("\n") + 1;
      const size = /^\S+ \w+ (\d+)\n$/.exec(rest.toString("utf8", 0, start))?.[1];
      if (size) texts.set(path, decodeText(rest.subarray(start, start + Number(size))));
      rest = rest.subarray(size ? start + Number(size) + 1 : start);
    }
    return texts;
  }

  /** Two calls however many paths there are, and none again until there is a new commit: history can be long. */
  renames(paths: string[]): Map<string, string> {
    const head = (this.answers.head ??= this.head()).commit;
    if (this.history?.head !== head)
      this.history = head === undefined ? undefined : { head, asked: new Set(), newNames: new Map() };
    const { asked, newNames } = this.history ?? {};
    if (!asked || !newNames) return new Map();
    const isIn = (file: string, path: string) => (path.endsWith("/") ? file.startsWith(path) : file === path);
    const fresh = paths.filter((path) => !asked.has(path) && !newNames.has(path));
    if (fresh.length > 0) {
      const deletions = this.spawn(
        ["--literal-pathspecs", "log", "--format=%H", "--diff-filter=D", "--no-renames", "--stdin"],
        ["HEAD", "--", ...fresh],
      );
      const commits = deletions?.stdout.toString().split("\n").filter(Boolean).slice(0, MAX_COMMITS) ?? [];
      const options = [
        "--no-walk=unsorted",
        "--format=",
        "-z",
        "--name-status",
        "-M",
        "-l2000",
        "--diff-filter=DR",
        "--relative",
        "--stdin",
      ];
      const output = commits.length > 0 ? this.spawn(["log", ...options], commits)?.stdout.toString() : undefined;
      // The newest commit comes first, and decides what became of a path.
      for (const { from, to } of parseStatuses(output?.split("\0").filter(Boolean))) {
        if (from && !newNames.has(from) && fresh.some((path) => isIn(from, path))) newNames.set(from, to);
      }
      for (const path of fresh) asked.add(path);
    }
    return new Map(
      [...newNames].flatMap(([from, to]) => (to && paths.some((path) => isIn(from, path)) ? [[from, to]] : [])),
    );
  }

  touchedSince(commit: string): string[] {
    return [...this.changedSince(commit), ...this.untracked()].filter(isOutsideStore);
  }

  baseOf(revision: string): string {
    const base = revision.startsWith("-") ? undefined : this.run("merge-base", revision, "HEAD")?.trim();
    if (!base) {
      const hint =
        this.listFiles().error ??
        "It must be a revision that shares history with HEAD; a shallow clone may need to fetch more.";
      throw new HoldfastError("invalid", `Git cannot tell what changed since "${revision}". ${hint}`);
    }
    return base;
  }

  arrivedSince(base: string, time: number): string[] {
    const commits = this.run("rev-list", "--parents", `${base}..HEAD`, "--")?.match(/.+/g) ?? [];
    const moves =
      commits.length > 0 && this.run("reflog", "--format=%H %gs", `--since=@${Math.floor(time / 1000)} +0000`);
    // Without a reflog nothing tells whose they are.
    if (!moves) return [];
    const own = new Set(moves.split("\n").flatMap((line) => (ONLY_MOVES_HEAD.test(line) ? [] : line.split(" ", 1))));
    const others = commits.map((line) => line.split(" ")).filter(([id = ""]) => !own.has(id));
    const parents = new Set(others.flatMap((ids) => ids.slice(1)));
    return others.flatMap(([id = ""]) => (parents.has(id) ? [] : [id]));
  }

  diffFrom(commit: string): ReturnType<Git["diffFrom"]> {
    const options = [
      "--patch",
      "--unified=3",
      "-M",
      "-l1000",
      "--no-ext-diff",
      "--no-textconv",
      "--ignore-all-space",
      "--relative",
    ];
    const text = this.run("diff-index", ...options, commit, "--", ".", `:(exclude)${STORE_FOLDER}`) ?? "";
    return { patches: readPatches(text), untracked: this.untracked().filter(isOutsideStore) };
  }

  journalChangesFrom(commit: string): ReturnType<Git["journalChangesFrom"]> {
    const journal = `${STORE_FOLDER}/journal/`;
    const changes = parseStatuses(
      this.fields("diff-index", "-z", "--name-status", "--no-renames", "--relative", commit, "--", journal),
    );
    const untracked = this.fields("ls-files", "-z", "--others", "--", journal) ?? [];
    return {
      added: [...changes.flatMap(({ to }) => to ?? []), ...untracked],
      removed: changes.flatMap(({ from }) => from ?? []),
    };
  }

  /** Drops the answers that depend on the working tree. */
  refresh(): void {
    this.answers = {};
  }

  /** `--numstat` compares contents. `--name-only` would also list the files whose time alone has changed. */
  private changedSince(revision: string): string[] {
    const entries = this.fields("diff-index", "-z", "--numstat", "--no-renames", "--relative", revision, "--") ?? [];
    return entries.map((entry) => entry.replace(/^\S+\t\S+\t/, ""));
  }

  private untracked(): string[] {
    return this.fields("ls-files", "-z", "--others", "--exclude-standard") ?? [];
  }
}

export function isOutsideStore(file: string): boolean {
  return !file.split("/").includes(STORE_FOLDER);
}

/** The additions, deletions and renames in `--name-status -z` output. */
function parseStatuses(fields: string[] = []): { from?: string; to?: string }[] {
  const changes = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [status, path] = [fields[index]?.trim()[0], fields[index + 1]];
    if (status === "A") changes.push({ to: path });
    if (status === "D") changes.push({ from: path });
    if (status === "R") changes.push({ from: path, to: fields[++index + 1] });
  }
  return changes;
}
