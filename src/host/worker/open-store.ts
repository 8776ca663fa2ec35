import { messageOf } from "../../core/base/errors";
import type { Session } from "../session";
import type { Notice } from "./protocol";
import { FolderWatcher } from "./folder-watcher";
import { bestEffort } from "../../disk/files";

const IDLE_MS = 1500;
/** A checkout brings many files, which are taken in together. */
const BATCH_MS = 20;

/**
 * A store that the editor has open. Between requests it catches up, saves and embeds, and announces changes. It does so
 * only after a request or a file system event. Where there are no events, the next request notices the change.
 */
export class OpenStore {
  /** When a change was last announced, by `performance.now()`. */
  changedAt = -Infinity;
  private seen?: { revision: object; personal: string };
  private isWorthSaving = false;
  private lastFailure?: string;
  /** The model whose vectors are being kept up, and what had been seen when that was last done. */
  private embedded?: { key?: string; seen: unknown };
  private readonly watcher = new FolderWatcher(
    () => this.catchUpSoon(),
    (message) => this.log(message),
  );
  private catchingUp?: NodeJS.Timeout;
  private upkeep?: NodeJS.Timeout;

  constructor(
    readonly session: Session,
    private readonly modelKey: () => string | undefined,
    private readonly post: (notice: Notice) => void,
  ) {}

  afterRequest(): void {
    this.announce();
    this.keepUpSoon();
  }

  catchUp(): void {
    this.logFailure(() => {
      this.watch();
      this.session.store.catchUp();
      this.announce();
    });
  }

  close(): void {
    clearTimeout(this.catchingUp);
    clearTimeout(this.upkeep);
    this.watcher.watch([]);
    this.session.close();
  }

  private watch(): void {
    // While the workspace is gone, its parent is watched for its return.
    const folders = bestEffort(() => this.session.watchedFolders()) ?? [this.session.files.root];
    if (this.watcher.watch(folders)) this.catchUpSoon();
  }

  private catchUpSoon(): void {
    this.catchingUp ??= setTimeout(() => {
      this.catchingUp = undefined;
      this.catchUp();
    }, BATCH_MS);
  }

  private keepUpSoon(): void {
    this.upkeep ??= setTimeout(() => {
      this.upkeep = undefined;
      this.logFailure(() => {
        this.embed(this.modelKey());
        // A series of changes is saved once, at its end.
        if (performance.now() - this.changedAt < IDLE_MS) return this.keepUpSoon();
        const failure = this.isWorthSaving ? this.session.save() : undefined;
        this.isWorthSaving = false;
        if (failure) this.log(`memory.db was not saved: ${messageOf(failure)}`);
        this.announce();
      });
    }, IDLE_MS / 2);
  }

  private logFailure(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (this.lastFailure !== messageOf(error)) this.log(`${this.session.files.root}: ${messageOf(error)}`);
      this.lastFailure = messageOf(error);
    }
  }

  /** Starts to embed what has no vector, unless neither the model nor the store has changed. */
  private embed(modelKey?: string): void {
    if (this.embedded && this.embedded.key === modelKey && this.embedded.seen === this.seen) return;
    this.embedded = { key: modelKey, seen: this.seen };
    this.session.embed().catch((error: unknown) => this.log(`Embedding stopped: ${messageOf(error)}`));
  }

  /** A search may find evidence that has no vectors. */
  embedAgain(): void {
    this.embedded = undefined;
  }

  private announce(): void {
    const { store, files, personalStamp: personal } = this.session;
    if (this.seen?.revision === store.revision && this.seen.personal === personal) return;
    this.seen = { revision: store.revision, personal };
    this.isWorthSaving = true;
    this.watch();
    this.keepUpSoon();
    this.changedAt = performance.now();
    this.post({ kind: "changed", root: files.root });
  }

  private log(message: string): void {
    this.post({ kind: "log", message });
  }
}
