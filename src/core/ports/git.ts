/** Questions for git. Without git, or in an untrusted workspace, each has the empty answer. */
export interface Git {
  /** The names of the shared change files that a commit on any branch, or another worktree, holds. */
  changesElsewhere(): Set<string>;
  /** The ignored files, and the ignored folders with their `/`. */
  ignored(): string[];
  /** What commits last renamed these files, and the files in these folders, to. */
  renames(paths: string[]): Map<string, string>;
  /** How the working tree differs from the last commit. Untracked files count as added. */
  uncommitted(): { added: string[]; deleted: string[]; renamed: Map<string, string> };
  /** The files that differ from the last commit, and the new ones, outside the store. */
  workingChanges(): { changed: string[]; untracked: string[] };
  diffOf(path: string): string | undefined;
  /** The latest commits that touch the workspace, newest first and without merges. */
  commits(most: number): Commit[];
  /** The text that a commit, by default the last, has for some files. */
  committedTexts(paths: string[], commit?: string): Map<string, string>;
  /** The edits, in order, from a commit's file to a file in the working tree. Undefined if the commit is not at hand. */
  lineChanges(commit: string, oldPath: string, path: string): LineChange[] | undefined;
  /** The files of a commit that differ in the working tree or are gone from it. */
  filesChangedFrom(commit: string): string[];
  /** The ids of the latest commits of this branch, newest first, without those that were merged into it. */
  firstParents(most: number): string[];
  /** The latest commit that changed a file or, given some text, how often the file has it. */
  lastCommitChanging(path: string, text?: string): string | undefined;
  isIgnored(path: string): boolean;
  /** The workspace's path in the repository, with its `/`, or "" at the top. */
  prefix(): string;
  /** Whether a sparse checkout leaves out any of the store's files. */
  omitsStore(): boolean;
  /** The commit at which this branch left a revision. Throws if that cannot be told. */
  baseOf(revision: string): string;
  /** The newest of the commits since `base` that were not made in this worktree after a time, such as a pull's. */
  arrivedSince(base: string, time: number): string[];
  /** How the working tree differs from a commit, outside the store. An untracked file counts as added. */
  diffFrom(commit: string): { patches: FilePatch[]; untracked: string[] };
  /** The shared change files that the working tree has added since a commit, and those that it has removed. */
  journalChangesFrom(commit: string): { added: string[]; removed: string[] };
  /** The files that differ from a commit, uncommitted work included. */
  touchedSince(commit: string): string[];
}

export interface FilePatch {
  path: string;
  /** Its path before a rename or a deletion. */
  oldPath?: string;
  /** Each line starts with "+", "-" or a space. `start` is the number of the first in the new file. */
  hunks: { start: number; lines: string[] }[];
}

export interface Commit {
  id: string;
  message: string;
  files: string[];
}

/** From the old line `start` on, `removed` lines were replaced by `added` lines. */
export interface LineChange {
  start: number;
  removed: number;
  added: number;
}
