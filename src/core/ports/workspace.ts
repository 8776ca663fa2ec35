import type { Author, Change, JournalName, Source } from "../model/changes/change";
import type { Findings } from "../model/findings";
import type { HoldfastError } from "../base/errors";
import type { Meaning } from "./meaning";
import type { Store } from "./store";

export const AGENT_WRITES = ["review", "trusted", "off"] as const;

/** Everything that a use case may touch. `store/` and `host/` implement it. */
export interface Workspace {
  store: Store;
  journal: Journal;
  files: WorkspaceFiles;
  git: Git;
  activity: Activity;
  threads: Threads;
  findings: FindingsCache;
  meaning: Meaning;
  evidence: EvidenceFiles;
  /** The id of the task in hand in this worktree. */
  currentTask: { read(): string | undefined; write(id?: string): void };
  /** The files in `.holdfast/workflows`. One that is a link has no text. */
  workflowFiles(): { name: string; text?: string }[];
  /** Who is writing, and from where. */
  writer(): { author: Author; source: Source };
  /** The user's own setting. */
  agentWrites(): (typeof AGENT_WRITES)[number];
  /** In the o200k encoding. */
  countTokens(text: string): number;
  /** Long loops say how far a step has got. It throws `Cancelled` if the user gave up and nothing is written yet. */
  progress(step: string, done: number, total: number): void;
  now(): Date;
  newId(): string;
}

/** The same workspace, whose changes say more about where they come from. */
export function writingAs(workspace: Workspace, more: Partial<Source>): Workspace {
  const writer = () => {
    const { author, source } = workspace.writer();
    return { author, source: { ...source, ...more } };
  };
  return { ...workspace, writer };
}

/** The change files themselves. */
export interface Journal {
  /** Returns once the change is on disk. */
  append(journal: JournalName, change: Change): void;
  /** Every change file that can be read, exactly as written. */
  files(): ChangeFile[];
  /** This clone's copies of the shared changes that were written here. */
  copies(): ChangeFile[];
  /** Puts a change file back under its own name. */
  put(file: ChangeFile): void;
  /** Rewrites the change files and copies for which `edit` returns new text. */
  rewrite(edit: (text: string) => string | undefined): void;
}

export interface ChangeFile {
  journal: JournalName;
  /** `YYYY-MM/<file>.json`, below its journal's folder. */
  name: string;
  text: string;
}

/** Paths are relative to the workspace and use `/`. Nothing outside the workspace can be reached, by link or otherwise. */
export interface WorkspaceFiles {
  readonly root: string;
  readonly ignoreCase: boolean;
  /** The workspace-relative form of an absolute path, if it is inside. */
  relative(absolutePath: string): string | undefined;
  kindOf(path: string): "file" | "folder" | undefined;
  /** The text of a file, unless it is absent, binary or very large. */
  read(path: string): string | undefined;
  /** Where a path leads once links are followed, if that is in the workspace. */
  realPath(path: string): string | undefined;
  size(path: string): number | undefined;
  /** A file's size, a space and a hash of its bytes, unless it is empty or very large. */
  digest(path: string): string | undefined;
  /** Differs whenever the file's text may. Undefined for what is not a file. */
  stamp(path: string): string | undefined;
  /** All files, without those that git ignores. The same array for as long as none comes or goes. */
  list(): string[];
  /** The files nearest the top of a folder, which ends in `/`. It is far quicker than `list`, and ignores none. */
  sampleOf(folder: string): string[];
  /** Those of the paths that are not there. Giving the same array again is quick. */
  absent(paths: readonly string[]): string[];
  /** Moves when any file may have come, gone or changed. What is known of the whole tree holds until then. */
  readonly epoch: number;
}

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
  /** The text that the last commit has for some files. */
  committedTexts(paths: string[]): Map<string, string>;
  /** The files touched since this branch left a revision, uncommitted work included. Throws if that cannot be told. */
  touchedSince(revision: string): string[];
}

export interface Commit {
  id: string;
  message: string;
  files: string[];
}

/** How much this clone has used each memory, and when it last saw it. That is personal, and never in a journal. */
export interface Activity {
  /** The first call for a memory counts as its first sight. */
  lastSeen(memoryId: string): Date;
  markSeen(memoryId: string): void;
  /** Counts one use of each, and marks it as seen. */
  use(memoryIds: string[]): void;
  uses(memoryId: string): number;
}

/** The files and folders that the user has pointed at. A path is absolute, or relative to the workspace. */
export interface EvidenceFiles {
  /** How a path is listed: relative if it is inside the workspace. */
  nameOf(path: string): string;
  sources(): string[];
  add(path: string): void;
  remove(path: string): void;
  filesIn(source: string): EvidenceFile[];
}

export interface EvidenceFile {
  path: string;
  /** Differs whenever its text may. */
  stamp: string;
  /** Its text, or why there is none. */
  read(): string | HoldfastError;
}

export interface FindingsCache {
  /** The same object for as long as nothing has changed. */
  read(): Findings | undefined;
  write(findings: Findings): void;
}

/** The checkpoints' files. They are personal and short-lived, and so are kept apart from the journals. */
export interface Threads {
  /** It counts a thread whose first checkpoint is still being written. */
  hasAny(): boolean;
  /** `updatedAt` is in milliseconds. */
  list(): { id: string; count: number; updatedAt: number }[];
  /** The texts of a thread's last checkpoints, or of all, oldest first. */
  read(id: string, last?: number): string[];
  append(id: string, checkpoint: { id: string; number: number; time: string }, text: string): void;
  remove(id: string): void;
  /** Rewrites the checkpoints for which `edit` returns new text. */
  rewrite(edit: (text: string) => string | undefined): void;
}
