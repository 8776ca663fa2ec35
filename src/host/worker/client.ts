import { Worker } from "node:worker_threads";
import { Cancelled, HoldfastError, messageOf } from "../../core/base/errors";
import type { Command, Notice, Progress } from "./protocol";

/** With its defaults V8 lets a heap grow to four times what is in use, and below 2 GB only to twice that. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 2000 };

export interface WorkerEvents {
  changed(root: string): void;
  log(message: string): void;
  warn(message: string): void;
}

/** How a caller follows a long use case, and gives up on it. */
export interface Following {
  signal: AbortSignal;
  report(progress: Progress): void;
}

interface Call {
  resolve(value: unknown): void;
  reject(error: Error): void;
  following?: Following;
}

/** The extension host's end of the store thread. The thread starts on first use, and again after a crash. */
export class WorkerClient {
  private worker?: Worker;
  private nextId = 0;
  private readonly pending = new Map<number, Call>();

  constructor(
    private readonly script: string,
    private readonly events: WorkerEvents,
  ) {}

  send(root: string, trusted: boolean, command: Command, following?: Following): Promise<unknown> {
    if (following?.signal.aborted) return Promise.reject(new Cancelled());
    const id = this.nextId++;
    const cancel = following && new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const raise = () => cancel && Atomics.store(cancel, 0, 1);
    following?.signal.addEventListener("abort", raise);
    (this.worker ??= this.start()).postMessage({ ...command, id, root, trusted, cancel });
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject, following })).finally(() =>
      following?.signal.removeEventListener("abort", raise),
    );
  }

  async stop(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    const worker = new Worker(this.script, { resourceLimits: HEAP });
    worker.on("message", (notice: Notice) => this.receive(notice));
    worker.on("error", (error) => this.events.log(`The store thread failed: ${messageOf(error)}`));
    worker.on("exit", () => {
      this.worker = undefined;
      for (const call of this.pending.values())
        call.reject(new Error("The store stopped before it answered. Try again."));
      this.pending.clear();
    });
    return worker;
  }

  private receive(notice: Notice): void {
    if (notice.kind === "changed") return this.events.changed(notice.root);
    if (notice.kind === "log") return this.events.log(notice.message);
    if (notice.kind === "warning") return this.events.warn(notice.message);
    const call = this.pending.get(notice.id);
    if (notice.kind === "progress") return call?.following?.report(notice);
    this.pending.delete(notice.id);
    if (notice.kind === "result") call?.resolve(notice.value);
    else if (notice.kind === "cancelled") call?.reject(new Cancelled());
    else if (notice.code) call?.reject(new HoldfastError(notice.code, notice.message));
    else call?.reject(Object.assign(new Error(notice.message), { stack: notice.stack }));
  }
}
