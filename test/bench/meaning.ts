// Usage: npm run bench:meaning, after "holdfast model install".
// It embeds 200 memories of 35 words, then searches 10,000, which take those vectors in turn.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { hashContent } from "../../src/core/model/memories/fields";
import { Model } from "../../src/host/model/model";
import { openSession } from "../../src/host/session";
import { Layout } from "../../src/store/layout";
import { Vectors } from "../../src/store/search/vectors";

const linesOf = (name) =>
  ["fleet", "clinic", "newsroom"].flatMap((set) =>
    readFileSync(`test/fixtures/quality/${set}/${name}.jsonl`, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
const megabytes = () => Math.round(process.memoryUsage().rss / 2 ** 20);

async function main() {
  const words = linesOf("memories").flatMap(({ content }) => content.split(" "));
  const contents = Array.from({ length: 10_000 }, (_, place) => {
    const start = (place * 7919) % (words.length - 35);
    return `${words.slice(start, start + 34).join(" ")} n${place}`;
  });
  const model = new Model({ script: resolve("dist/model.js"), mayWait: true, failed: console.error });
  const key = model.refresh();
  if (!key) throw new Error('Run "holdfast model install" first.');

  const [before, loading] = [megabytes(), performance.now()];
  await model.load();
  const started = performance.now();
  const embedded = contents.slice(0, 200).map((content) => model.embedNow(content));
  const perSecond = (embedded.length * 1000) / (performance.now() - started);
  console.log(`Loaded in ${Math.round(started - loading)} ms, then embedded ${Math.round(perSecond)} a second.`);
  console.log(`The model added ${megabytes() - before} MB.`);

  const root = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-meaning-")));
  const session = await openSession({ root, source: "bench", model });
  const text = contents.map((content) => JSON.stringify({ type: "learning", content })).join("\n");
  const plain = await openSession({ root, source: "bench" });
  plain.perform("importJsonl", { files: [{ path: "a.jsonl", text }], allowSecret: true });
  const vectors = new Vectors(new Layout({ root, readOnly: false, isLocalTracked: () => false }));
  vectors.dropForgotten(plain.store.ports);
  plain.close();
  const file = vectors.file("memories", key);
  contents.forEach((content, place) => file.add(hashContent(content), embedded[place % embedded.length]));

  const timed = ({ query }) => {
    const start = performance.now();
    session.perform("searchMemories", { query });
    return performance.now() - start;
  };
  const queries = linesOf("queries");
  queries.slice(0, 20).forEach(timed);
  const times = queries.map(timed).sort((a, b) => a - b);
  const at = (share) => times[Math.floor(times.length * share)].toFixed(1);
  console.log(
    `${times.length} warm queries on ${session.embedded().embedded} vectors: p50 ${at(0.5)} ms, p95 ${at(0.95)} ms.`,
  );
  session.close();
  model.stop();
  rmSync(root, { recursive: true });
}

void main();
