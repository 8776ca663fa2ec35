import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import { Cancelled, HoldfastError, messageOf } from "../core/errors";
import type { UseCase } from "../core/use-cases";
import { Model } from "./model/model";
import { isFirstTime } from "./once";
import type { Observer } from "./progress";
import { openSession, type Session } from "./session";
import type { Notice, Request } from "./worker-protocol";

// The editor's stores live on this thread, so that no rebuild, save or git call stalls the extension host.

/** Looking costs one `lstat` for each month of the journals, and works where file watchers do not. */
const POLL_MS = 200;
const IDLE_MS = 1500;
const EMBED_MS = 1000;
const PROGRESS_MS = 100;
/** These would give less without the model, so they wait for it to load, while other requests pass them. */
const SEARCHES: UseCase[] = ["searchMemories", "searchEvidence", "assemblePack"];

interface Watched {
  session: Session;
  /** The store is part of it because a session replaces its store when git appears. */
  seen?: { store: unknown; revision: number; task?: string };
  unsavedSince?: number;
  lastFailure?: string;
  /** The model whose vectors are being kept up, and when that was last seen to. */
  embedded?: { key?: string; seen: Watched["seen"] };
}

const watched = new Map<string, Watched>();
let queue = Promise.resolve();

const model = new Model({
  script: join(__dirname, "model.js"),
  patient: false,
  failed: (message) => post({ kind: isFirstTime(message) ? "warning" : "log", message }),
});

parentPort?.on("message", (request: Request) => {
  const enqueue = (next: Request) => (queue = queue.then(() => answer(next)));
  if (request.kind !== "perform" || !request.trusted || !SEARCHES.includes(request.name) || !model.refresh())
    return void enqueue(request);
  // Unsaved text keeps its place in line, or it could undo a later edit.
  void enqueue({ ...request, id: -1, kind: "unsaved" });
  void model.load().then(() => enqueue({ ...request, unsaved: [] }));
});

setInterval(() => {
  const key = model.refresh();
  for (const entry of watched.values()) {
    if (entry.embedded && entry.embedded.key === key && entry.embedded.seen === entry.seen) continue;
    entry.embedded = { key, seen: entry.seen };
    entry.session
      .embed()
      .catch((error: unknown) => post({ kind: "log", message: `Embedding stopped: ${messageOf(error)}` }));
  }
}, EMBED_MS);

setInterval(() => {
  for (const [root, entry] of watched) poll(root, entry);
}, POLL_MS);

async function answer(request: Request): Promise<void> {
  try {
    post({ kind: "result", id: request.id, value: await handle(request) });
  } catch (error) {
    if (error instanceof Cancelled) return post({ kind: "cancelled", id: request.id });
    const code = error instanceof HoldfastError ? error.code : undefined;
    post({
      kind: "failure",
      id: request.id,
      code,
      message: messageOf(error),
      stack: error instanceof Error ? error.stack : undefined,
    });
  }
}

async function handle(request: Request): Promise<unknown> {
  const { root } = request;
  if (request.kind === "close") {
    watched.get(root)?.session.close();
    return watched.delete(root);
  }
  const entry = watched.get(root) ?? {
    session: await openSession({ root, source: "editor", trusted: request.trusted, watched: true, model }),
  };
  watched.set(root, entry);
  if (request.kind === "distrust") return entry.session.store.distrust();
  if (request.kind === "refresh") return entry.session.files.refresh();
  for (const [path, text] of request.unsaved) entry.session.files.setUnsaved(path, text);
  if (request.kind === "unsaved") return undefined;
  // A search may leave evidence without vectors.
  if (SEARCHES.includes(request.name)) entry.embedded = undefined;
  try {
    return entry.session.perform(request.name, request.input, request.asOf, observerOf(request));
  } finally {
    announce(root, entry);
    if (entry.session.store.isUnsaved) entry.unsavedSince ??= Date.now();
  }
}

function observerOf({ id, cancel }: Request): Observer | undefined {
  let reportedAt = 0;
  return (
    cancel && {
      isCancelled: () => Atomics.load(cancel, 0) === 1,
      report(step, done, total) {
        if (Date.now() - reportedAt < PROGRESS_MS) return;
        reportedAt = Date.now();
        post({ kind: "progress", id, step, done, total });
      },
    }
  );
}

function poll(root: string, entry: Watched): void {
  try {
    entry.session.store.catchUp();
    announce(root, entry);
    if (entry.unsavedSince === undefined || Date.now() - entry.unsavedSince < IDLE_MS) return;
    entry.unsavedSince = undefined;
    const failure = entry.session.save();
    if (failure) post({ kind: "log", message: `memory.db was not saved: ${messageOf(failure)}` });
  } catch (error) {
    if (entry.lastFailure !== messageOf(error)) post({ kind: "log", message: `${root}: ${messageOf(error)}` });
    entry.lastFailure = messageOf(error);
  }
}

function announce(root: string, entry: Watched): void {
  const { store, currentTaskId: task } = entry.session;
  if (entry.seen?.store === store && entry.seen.revision === store.revision && entry.seen.task === task) return;
  entry.seen = { store, revision: store.revision, task };
  entry.unsavedSince = Date.now();
  // A pull or a checkout brings code along with its changes.
  entry.session.files.refresh();
  post({ kind: "changed", root });
}

function post(notice: Notice): void {
  parentPort?.postMessage(notice);
}
