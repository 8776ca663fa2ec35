import { messageOf } from "../../core/base/errors";
import type { Session } from "../session";
import type { Notice } from "./protocol";

const IDLE_MS = 1500;

/** A store that the editor has open. Between requests it catches up, saves and embeds, and announces changes. */
export class OpenStore {
  /** When a change was last announced, by `performance.now()`. */
  changedAt = -Infinity;
  private seen?: { revision: object; personal: string };
  private unsavedSince?: number;
  private lastFailure?: string;
  /** The model whose vectors are being kept up, and what had been seen when that was last done. */
  private embedded?: { key?: string; seen: unknown };

  constructor(
    readonly session: Session,
    private readonly post: (notice: Notice) => void,
  ) {}

  afterRequest(): void {
    this.announce();
    if (this.session.store.isUnsaved) this.unsavedSince ??= Date.now();
  }

  poll(): void {
    try {
      this.session.store.catchUp();
      this.announce();
      if (this.unsavedSince === undefined || Date.now() - this.unsavedSince < IDLE_MS) return;
      this.unsavedSince = undefined;
      const failure = this.session.save();
      if (failure) this.log(`memory.db was not saved: ${messageOf(failure)}`);
    } catch (error) {
      if (this.lastFailure !== messageOf(error)) this.log(`${this.session.files.root}: ${messageOf(error)}`);
      this.lastFailure = messageOf(error);
    }
  }

  /** Starts to embed what has no vector, unless neither the model nor the store has changed. */
  embed(modelKey?: string): void {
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
    this.unsavedSince = Date.now();
    this.changedAt = performance.now();
    // A pull or a checkout brings code along with its changes.
    files.refresh();
    this.post({ kind: "changed", root: files.root });
  }

  private log(message: string): void {
    this.post({ kind: "log", message });
  }
}
