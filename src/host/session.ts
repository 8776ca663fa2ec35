import { randomBytes } from "node:crypto";
import { perform, type Input, type Result, type UseCase } from "../core/use-cases";
import type { Workspace } from "../core/workspace";
import { ActivityFiles } from "../store/activity";
import { loadEngine, type Engine } from "../store/database";
import { bestEffort } from "../store/disk";
import { FindingsFile } from "../store/findings-file";
import { JournalFiles } from "../store/journal-files";
import { Layout, STORE_FOLDER } from "../store/layout";
import { LiveStore } from "../store/live-store";
import { followRenamedWorkspace, movePersonalFolder } from "../store/personal-move";
import { ThreadFiles } from "../store/thread-files";
import { currentTaskFile, workflowFiles } from "../store/work-files";
import { decodeText } from "./decode";
import { GitCommands } from "./git";
import { findRepository, personalPlace, worktreeName } from "./locate";
import { countTokens } from "./tokens";
import { readConfig } from "./user-config";
import { DiskFiles } from "./workspace-files";
import { fromWorktree } from "./worktrees";

/** Watchers miss things, such as a commit or an excluded folder, so what is known of the tree does not last. */
const TRUST_WATCHER_MS = 5000;

export interface SessionOptions {
  /** A real path, from `findWorkspaceRoot`. */
  root: string;
  /** The front end, as provenance names it. */
  source: string;
  /** An untrusted workspace is only read, and git is not run in it. */
  trusted?: boolean;
  /** The owner watches the workspace, and calls `files.refresh()`. Otherwise each use case looks at it afresh. */
  watched?: boolean;
  ignoreCase?: boolean;
  now?: () => Date;
  newId?: () => string;
}

export async function openSession(options: SessionOptions): Promise<Session> {
  return new Session(await loadEngine(), options);
}

/** One process's hold on one workspace. It takes no lock, so any number can be open at once. */
export class Session {
  readonly git: GitCommands;
  readonly files: DiskFiles;
  private opened?: {
    personalPath?: string;
    layout: Layout;
    store: LiveStore;
    findings: FindingsFile;
    workspace: Workspace;
  };

  constructor(
    private readonly engine: Engine,
    private readonly options: SessionOptions,
  ) {
    this.git = new GitCommands(options.root, options.trusted ?? true);
    this.files = new DiskFiles(options.root, this.git, options.ignoreCase);
  }

  perform<Name extends UseCase>(name: Name, input: Input<Name>, asOf?: string): Result<Name> {
    if (!this.options.watched || Date.now() - this.files.refreshedAt > TRUST_WATCHER_MS) this.files.refresh();
    const { input: local, worktree } = fromWorktree(this.options.root, input);
    const git = worktree === undefined ? undefined : new GitCommands(worktree, this.options.trusted ?? true);
    const writer = () => ({ author: this.git.author(), source: { kind: this.options.source, ...git?.head() } });
    const currentTask = worktree && currentTaskFile(this.current().layout, worktreeName(findRepository(worktree)));
    const elsewhere = git &&
      currentTask && { git, writer, currentTask, files: new DiskFiles(worktree, git, this.options.ignoreCase) };
    const { workspace, findings } = this.current();
    findings.refresh();
    return perform({ ...workspace, ...elsewhere }, name, local, asOf);
  }

  /** Another process can change it without touching a journal. */
  get currentTaskId(): string | undefined {
    return this.current().workspace.currentTask.read();
  }

  get store(): LiveStore {
    return this.current().store;
  }

  /** `memory.db` is a cache, so failing to save it fails nothing. Returns the cause, for a log. */
  save(): unknown {
    try {
      this.opened?.store.save();
      return undefined;
    } catch (error) {
      return error;
    }
  }

  close(): void {
    this.save();
    this.opened?.store.close();
    this.opened = undefined;
  }

  /** Opens again when git has appeared or gone, because the personal folder's place depends on it. */
  private current() {
    const {
      root,
      source,
      trusted = true,
      now = () => new Date(),
      newId = () => randomBytes(16).toString("hex"),
    } = this.options;
    const repository = findRepository(root);
    const personal = repository && personalPlace(root, repository);
    if (this.opened && this.opened.personalPath === personal?.path) return this.opened;

    const { git, files } = this;
    const options = {
      root,
      readOnly: !trusted,
      isLocalTracked: () => !!repository && git.tracks(`${STORE_FOLDER}/local`),
    };
    let layout = new Layout({ ...options, personal });
    // If the move fails, the memories are still where they were, and are read from there.
    if (!bestEffort(() => (movePersonalFolder(layout), true))) layout = new Layout(options);
    if (repository)
      bestEffort(() => followRenamedWorkspace(layout, repository.top, (old) => personalPlace(old, repository)));
    const journal = new JournalFiles(layout);
    const activity = new ActivityFiles(layout, now);
    const findings = new FindingsFile(layout);
    const store = new LiveStore(this.engine, layout, journal, activity);
    const writer = () => ({ author: git.author(), source: { kind: source, ...(repository && git.head()) } });
    const workspace = {
      store,
      journal,
      files,
      git,
      activity,
      findings,
      currentTask: currentTaskFile(layout, worktreeName(repository)),
      workflowFiles: () => workflowFiles(layout).map(({ name, bytes }) => ({ name, text: bytes && decodeText(bytes) })),
      threads: new ThreadFiles(layout),
      writer,
      agentWrites: () => readConfig().agentWrites,
      countTokens,
      now,
      newId,
    };
    this.opened?.store.close();
    return (this.opened = { personalPath: personal?.path, layout, store, findings, workspace });
  }
}
