import type { MessagePort } from "node:worker_threads";
import type { Inference } from "../../core/meaning/meaning";

export interface ModelFolders {
  embedder: string;
  /** A natural-language-inference model. */
  judge?: string;
}

export interface Answers {
  load: true;
  embed: Float32Array;
  infer: Inference;
}

export type Question =
  { kind: "load" } | { kind: "embed"; text: string } | { kind: "infer"; premise: string; hypothesis: string };

export type Reply = { id: number; value: Answers[keyof Answers] } | { id: number; failure: string };

export interface ModelThreadData {
  folders: ModelFolders;
  /** For the questions that block their asker, who sleeps on `answered`. */
  port: MessagePort;
  answered: Int32Array;
}
