import { messageOf } from "../../core/errors";
import type { Inference } from "../../core/meaning/meaning";
import { bestEffort } from "../../store/disk";
import { readConfig } from "../user-config";
import { keyOf } from "./files";
import type { Answers, ModelFolders, Question } from "./protocol";
import { ModelThread } from "./thread";

export interface ModelOptions {
  /** The model thread's bundle. */
  script: string;
  /** Whether a use case may wait for a model to load, and for a backlog to be embedded. The editor's may not. */
  patient: boolean;
  /** Called once for each model that breaks. */
  failed: (message: string) => void;
}

type Part = keyof ModelFolders;

interface Chosen {
  folders: ModelFolders;
  key?: string;
  thread?: ModelThread;
  loaded: Set<Part>;
  broken: Set<Part>;
}

/** A process's hold on the user's models. They load on first use, and one that fails is left alone. */
export class Model {
  private chosen?: Chosen;

  constructor(readonly options: ModelOptions) {}

  /** Looks which models the user has chosen now. Returns the key of the embedder's vectors, if it can be used. */
  refresh(): string | undefined {
    const folders = bestEffort(() => readConfig().model) ?? undefined;
    if (JSON.stringify(folders) !== JSON.stringify(this.chosen?.folders)) {
      this.stop();
      const chosen: Chosen | undefined = folders && { folders, loaded: new Set(), broken: new Set() };
      this.chosen = chosen;
      try {
        if (chosen) chosen.key = keyOf(chosen.folders.embedder);
      } catch (error) {
        if (chosen) this.fail(chosen, "embedder", error);
      }
    }
    return this.chosen?.broken.has("embedder") ? undefined : this.chosen?.key;
  }

  /** Resolves when the embedder has loaded or failed. */
  async load(): Promise<void> {
    if (this.refresh() && !this.chosen?.loaded.has("embedder")) await this.ask("embedder", { kind: "load" });
  }

  embedNow(text: string): Float32Array | undefined {
    return this.askNow("embedder", { kind: "embed", text });
  }

  embed(text: string): Promise<Float32Array | undefined> {
    return this.ask("embedder", { kind: "embed", text });
  }

  inferNow(premise: string, hypothesis: string): Inference | undefined {
    return this.askNow("judge", { kind: "infer", premise, hypothesis });
  }

  stop(): void {
    this.chosen?.thread?.stop();
    this.chosen = undefined;
  }

  private askNow<Asked extends Question>(part: Part, question: Asked): Answers[Asked["kind"]] | undefined {
    const chosen = this.having(part);
    if (!chosen) return undefined;
    if (!this.options.patient && !chosen.loaded.has(part)) return void this.ask(part, question);
    try {
      const answer = this.threadOf(chosen).askNow(question);
      chosen.loaded.add(part);
      return answer;
    } catch (error) {
      this.fail(chosen, part, error);
      return undefined;
    }
  }

  private async ask<Asked extends Question>(part: Part, question: Asked): Promise<Answers[Asked["kind"]] | undefined> {
    const chosen = this.having(part);
    if (!chosen) return undefined;
    try {
      const answer = await this.threadOf(chosen).ask(question);
      chosen.loaded.add(part);
      return chosen === this.chosen ? answer : undefined;
    } catch (error) {
      this.fail(chosen, part, error);
      return undefined;
    }
  }

  private having(part: Part): Chosen | undefined {
    const { chosen } = this;
    return chosen?.folders[part] !== undefined && !chosen.broken.has(part) ? chosen : undefined;
  }

  private threadOf(chosen: Chosen): ModelThread {
    return (chosen.thread ??= new ModelThread(this.options.script, chosen.folders));
  }

  private fail(chosen: Chosen, part: Part, error: unknown): void {
    if (chosen !== this.chosen || chosen.broken.has(part)) return;
    chosen.broken.add(part);
    const loss = part === "embedder" ? "search goes by words alone" : "contradictions are judged without it";
    this.options.failed(`The model in ${chosen.folders[part] ?? ""} cannot be used, so ${loss}: ${messageOf(error)}`);
  }
}
