import { readFileSync } from "node:fs";
import { graphIn } from "./files";
import { jsonIn, openGraph, openTokenizer, tensorOf } from "./runtime";

/** Sentence models are trained on little more than this, and the cost grows faster than the length. */
const MAX_TOKENS = 192;

export async function loadEmbedder(folder: string): Promise<(text: string) => Promise<Float32Array>> {
  const session = await openGraph(readFileSync(graphIn(folder)));
  const tokenizer = openTokenizer(folder);
  const usesFirstToken = jsonIn(folder, "1_Pooling/config.json").pooling_mode_cls_token === true;
  return async (text) => {
    const all = tokenizer.encode(text.slice(0, MAX_TOKENS * 12)).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const outputs = await session.run(
      Object.fromEntries(session.inputNames.map((name) => [name, tensorOf(inputs[name] ?? ids.map(() => 0))])),
    );
    const output = outputs.sentence_embedding ?? outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!(output?.data instanceof Float32Array)) throw new Error("It is not a sentence-embedding model.");
    const vector = new Float32Array(output.dims.at(-1) ?? 0);
    const states = usesFirstToken ? output.data.subarray(0, vector.length) : output.data;
    for (const [place, value] of states.entries())
      vector[place % vector.length] = (vector[place % vector.length] ?? 0) + value;
    const length = Math.hypot(...vector) || 1;
    return vector.map((value) => value / length);
  };
}
