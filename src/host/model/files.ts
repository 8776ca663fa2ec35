import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { HoldfastError } from "../../core/base/errors";

const GRAPHS = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const SAMPLES = 32;

export function graphIn(folder: string): string {
  const graph = GRAPHS.map((name) => join(folder, name)).find((path) => existsSync(path));
  if (graph && existsSync(join(folder, "tokenizer.json"))) return graph;
  throw new HoldfastError("not-found", `${folder} needs a tokenizer.json, and a model.onnx or onnx/model.onnx.`);
}

/** Tells one model's vectors from another's, without reading the whole of it. */
export function keyOf(folder: string): string {
  const file = openSync(graphIn(folder), "r");
  try {
    const { size } = fstatSync(file);
    const hash = createHash("sha256").update(String(size));
    const piece = Buffer.alloc(1024);
    for (let sample = 0; sample < SAMPLES; sample++)
      hash.update(piece.subarray(0, readSync(file, piece, 0, piece.length, Math.floor((size * sample) / SAMPLES))));
    return hash.digest("hex").slice(0, 12);
  } finally {
    closeSync(file);
  }
}
