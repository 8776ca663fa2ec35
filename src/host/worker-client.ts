import { Worker } from "node:worker_threads";
import { HoldfastError, messageOf } from "../core/errors";
import type { Command, Notice } from "./worker-protocol";

export interface WorkerEvents {
  changed(root: string): void;
  log(message: string): void;
  warn(message: string): void;
}

/** The extension host's end of the store thread. The thread starts on first use, and again after a crash. */
export class WorkerClient {
  private worker?: Worker;
  private nextId = 0;
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();

  constructor(
    private readonly script: string,
    private readonly events: WorkerEvents,
  ) {}

  send(root: string, trusted: boolean, command: Command): Promise<unknown> {
    const id = this.nextId++;
    (this.worker ??= this.start()).postMessage({ ...command, id, root, trusted });
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  async stop(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    const worker = new Worker(this.script);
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
    this.pending.delete(notice.id);
    if (notice.kind === "result") call?.resolve(notice.value);
    else if (notice.code) call?.reject(new HoldfastError(notice.code, notice.message));
    else call?.reject(Object.assign(new Error(notice.message), { stack: notice.stack }));
  }
}
