// Usage: npm run bench:quality -- <folder> [--verbose] [--model]
// With --model it uses the models that "holdfast model install" has turned on.
// The folder has memories.jsonl, queries.jsonl ({query, relevant, kind}) and pairs.jsonl ({existing, label, kind} and
// a new memory).
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Model } from "../../src/host/model/model";
import { openSession } from "../../src/host/session";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: "boolean" }, model: { type: "boolean" } },
});
const textOf = (name) => readFileSync(join(positionals[0], name), "utf8");
const linesOf = (name) =>
  textOf(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const percent = (rows, value) =>
  `${((100 * rows.reduce((sum, row) => sum + Number(value(row)), 0)) / rows.length).toFixed(1)}% of ${rows.length}`;

function table(rows, groupsOf, columns) {
  const groups = [...new Set(rows.flatMap(groupsOf))].sort();
  const line = (group) =>
    Object.entries(columns).map(([name, value]) => [
      name,
      percent(
        rows.filter((row) => groupsOf(row).includes(group)),
        value,
      ),
    ]);
  console.table(Object.fromEntries(groups.map((group) => [group, Object.fromEntries(line(group))])));
}

async function main() {
  if (!positionals[0]) throw new Error("Name the folder of the evaluation set.");
  const root = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-quality-")));
  const failed = (message) => {
    throw new Error(message);
  };
  const model = values.model ? new Model({ script: resolve("dist/model.js"), mayWait: true, failed }) : undefined;
  if (model && !model.refresh()) throw new Error('Run "holdfast model install" first.');
  const session = await openSession({ root, source: "bench", model });
  session.perform("importJsonl", {
    files: [{ path: "memories.jsonl", text: textOf("memories.jsonl") }],
    allowSecret: true,
  });
  await session.embed();
  const contents = new Map(linesOf("memories.jsonl").map(({ id, content }) => [id, content]));

  const queries = linesOf("queries.jsonl").map(({ query, relevant, kind }) => {
    const found = session.perform("searchMemories", { query, limit: 5 }).memories.map(({ content }) => content);
    const missed = relevant.map((id) => contents.get(id)).filter((content) => !found.includes(content));
    if (values.verbose && missed.length > 0)
      console.log(`${kind}? ${query}${missed.map((content) => `\n  - ${content}`).join("")}`);
    return { kind, recall: 1 - missed.length / relevant.length };
  });
  table(queries, ({ kind }) => ["all", kind], { "recall@5": ({ recall }) => recall });

  const pairs = linesOf("pairs.jsonl").map(({ existing, label, kind, type, content, anchors }) => {
    const { conflicts, similar } = session.perform("addMemory", { type, content, anchors, dryRun: true });
    const [conflict, repeat] = [conflicts, similar].map((list) =>
      list.find((each) => each.content === contents.get(existing)),
    );
    const isRight = label === "conflict" ? conflict : label === "duplicate" ? repeat : conflicts.length === 0;
    if (values.verbose && !isRight)
      console.log(
        `${kind}: ${content}\n  < ${contents.get(existing)}\n  ${conflicts[0]?.score ?? ""} ${conflicts[0]?.reason ?? ""}`,
      );
    return { label, kind, conflict, repeat, any: conflicts.length > 0 };
  });
  table(pairs, ({ label, kind }) => [label, `${label}: ${kind}`], {
    "flagged as conflict": ({ conflict }) => !!conflict,
    "flagged as similar": ({ repeat }) => !!repeat,
    "in conflict with anything": ({ any }) => any,
  });
  session.close();
  model?.stop();
  rmSync(root, { recursive: true });
}

void main();
