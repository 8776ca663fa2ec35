import type { MessagePort } from "node:worker_threads";

export interface ModelFolders {
  embedder: string;
}

export interface Answers {
  load: true;
  embed: Float32Array;
}

export type Question = { kind: "load" } | { kind: "embed"; text: string };

export type Reply = { id: number; value: Answers[keyof Answers] } | { id: number; failure: string };

export interface ModelThreadData {
  folders: ModelFolders;
  /** For blocking requests, whose caller waits on `answered`. */
  port: MessagePort;
  answered: Int32Array;
}
