import { parentPort } from "node:worker_threads";
import { HoldfastError, messageOf } from "../core/errors";
import { openSession, type Session } from "./session";
import type { Notice, Request } from "./worker-protocol";

// The editor's stores live on this thread, so that no rebuild, save or git call stalls the extension host.

/** Looking costs one `lstat` for each month of the journals, and works where file watchers do not. */
const POLL_MS = 200;
const IDLE_MS = 1500;

interface Watched {
  session: Session;
  /** The store is part of it because a session replaces its store when git appears. */
  seen?: { store: unknown; revision: number; task?: string };
  unsavedSince?: number;
  lastFailure?: string;
}

const watched = new Map<string, Watched>();
let queue = Promise.resolve();

parentPort?.on("message", (request: Request) => {
  queue = queue.then(() => answer(request));
});

setInterval(() => {
  for (const [root, entry] of watched) poll(root, entry);
}, POLL_MS);

async function answer(request: Request): Promise<void> {
  try {
    post({ kind: "result", id: request.id, value: await handle(request) });
  } catch (error) {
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
    session: await openSession({ root, source: "editor", trusted: request.trusted, watched: true }),
  };
  watched.set(root, entry);
  if (request.kind === "distrust") return entry.session.store.distrust();
  if (request.kind === "refresh") return entry.session.files.refresh();
  for (const [path, text] of request.unsaved) entry.session.files.setUnsaved(path, text);
  try {
    return entry.session.perform(request.name, request.input, request.asOf);
  } finally {
    announce(root, entry);
    if (entry.session.store.isUnsaved) entry.unsavedSince ??= Date.now();
  }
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
