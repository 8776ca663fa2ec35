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
  /** Whether a sparse checkout leaves out any of the store's files. */
  omitsStore(): boolean;
  /** The files touched since this branch left a revision, uncommitted work included. Throws if that cannot be told. */
  touchedSince(revision: string): string[];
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
