import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";

// One thread, so that a model never takes the whole machine.
env.wasm.numThreads = 1;
env.wasm.wasmPaths = pathToFileURL(join(__dirname, "/")).href;
env.logLevel = "error";

export function openGraph(bytes: Uint8Array): Promise<InferenceSession> {
  return InferenceSession.create(bytes, { executionProviders: ["wasm"], logSeverityLevel: 3 });
}

/** Empty if the file is absent. */
export function jsonIn(folder: string, name: string): Record<string, unknown> {
  const path = join(folder, name);
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Record<string, unknown>) : {};
}

export function openTokenizer(folder: string): Tokenizer {
  return new Tokenizer(jsonIn(folder, "tokenizer.json"), jsonIn(folder, "tokenizer_config.json"));
}

/** A batch of one. */
export function tensorOf(numbers: number[]): Tensor {
  return new Tensor("int64", BigInt64Array.from(numbers, BigInt), [1, numbers.length]);
}
