import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import { Cancelled, HoldfastError, messageOf } from "../../core/base/errors";
import type { UseCase } from "../../core/features/use-cases";
import { Model } from "../model/model";
import type { Observer } from "../progress";
import { openSession } from "../session";
import { isFirstTime } from "../user/once";
import { OpenStore } from "./open-store";
import type { Notice, Request } from "./protocol";

// The editor's stores live on this thread, so that no rebuild, save or git call stalls the extension host.

const PROGRESS_MS = 100;
/** These would give less without the model, so they wait for it to load, while other requests pass them. */
const SEARCHES: UseCase[] = ["searchMemories", "searchEvidence", "assemblePack"];
/** Background work. After a change it is delayed, so that the views are answered first. */
const BACKGROUND_USE_CASES: UseCase[] = ["consolidate", "findStale"];
const HOLD_BACK_MS = 500;

const stores = new Map<string, OpenStore>();
let queue: Promise<unknown> = Promise.resolve();

const model = new Model({
  script: join(__dirname, "model.js"),
  mayWait: false,
  failed: (message) => post({ kind: isFirstTime(message) ? "warning" : "log", message }),
});

parentPort?.on("message", (request: Request) => {
  if (request.kind !== "perform") return enqueue(() => answer(request));
  if (BACKGROUND_USE_CASES.includes(request.name)) return enqueue(() => startBackgroundStep(request));
  if (!request.trusted || !SEARCHES.includes(request.name) || !model.refresh()) return enqueue(() => answer(request));
  enqueue(() => takeUnsaved(request));
  void model.load().then(() => enqueue(() => answer({ ...request, unsaved: [] })));
});

function enqueue(work: () => Promise<unknown>): void {
  queue = queue.then(work);
}

/** For a request that will wait. Unsaved text keeps its place in line, or it could undo a later edit. */
function takeUnsaved(request: Request): Promise<OpenStore | undefined> {
  // A failure to open shows in the answer.
  return open(request).catch(() => undefined);
}

async function startBackgroundStep(request: Request & { kind: "perform" }): Promise<void> {
  const store = await takeUnsaved(request);
  store?.catchUp();
  const rest = { ...request, unsaved: [] };
  const wait = (store?.changedAt ?? -Infinity) + HOLD_BACK_MS - performance.now();
  if (wait <= 0) return answer(rest);
  setTimeout(() => {
    // Answering would open a closed store again.
    enqueue(() =>
      stores.get(request.root) === store ? answer(rest) : Promise.resolve(post({ kind: "cancelled", id: request.id })),
    );
  }, wait);
}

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
  if (request.kind === "close") {
    stores.get(request.root)?.close();
    return stores.delete(request.root);
  }
  const store = await open(request);
  if (request.kind === "rescan") return (store.session.store.rescanAll(), store.catchUp());
  if (request.kind === "refresh") return store.session.files.refresh();
  if (request.kind === "embed") return store.afterRequest();
  if (SEARCHES.includes(request.name)) store.embedAgain();
  try {
    return store.session.perform(request.name, request.input, request.asOf, observerOf(request));
  } finally {
    store.afterRequest();
  }
}

/** The request's store, with the unsaved text that came along. */
async function open(request: Request): Promise<OpenStore> {
  const { root, trusted } = request;
  const store =
    stores.get(root) ??
    new OpenStore(
      await openSession({ root, source: "editor", trusted, watched: true, model }),
      () => model.refresh(),
      post,
    );
  stores.set(root, store);
  for (const [path, text] of request.kind === "perform" ? request.unsaved : [])
    store.session.files.setUnsaved(path, text);
  return store;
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

function post(notice: Notice): void {
  parentPort?.postMessage(notice);
}
