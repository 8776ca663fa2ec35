// Usage: npm run bench:conflicts -- <folder> [--verbose] [--sets uav,open_coss]
// The folder is Data/ of github.com/garima2751/TF_CDN, whose authors labelled pairs of real software requirements.
// Each set's requirements are stored in turn, and what each write says of the earlier ones is compared with the labels.
import { parse } from "csv-parse/sync";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openSession } from "../../src/host/session";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: "boolean" }, sets: { type: "string", default: "uav,open_coss,world_vista,pure" } },
});
const keyOf = (...texts) =>
  texts
    .map((text) => text.trim())
    .sort()
    .join("\n  ");

async function measure(set) {
  const rows = parse(readFileSync(join(positionals[0], `${set}_clean_pairs.csv`)), { columns: true });
  const labelled = new Set(rows.filter((row) => row.Class === "Conflict").map((row) => keyOf(row.Text1, row.Text2)));
  const root = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-conflicts-")));
  const session = await openSession({ root, source: "bench" });
  const [flagged, repeats] = [new Map(), new Set()];
  const stored = new Map();
  for (const content of new Set(rows.flatMap((row) => [row.Text1.trim(), row.Text2.trim()]))) {
    const { memory, conflicts, similar } = session.perform("addMemory", { type: "constraint", content });
    stored.set(memory.id, content);
    for (const { id, reason } of conflicts) flagged.set(keyOf(content, stored.get(id)), reason);
    for (const { id } of similar) repeats.add(keyOf(content, stored.get(id)));
  }
  session.close();
  rmSync(root, { recursive: true });
  const among = (pairs) => [...pairs].filter((pair) => labelled.has(pair)).length;
  for (const pair of values.verbose ? new Set([...labelled, ...flagged.keys()]) : [])
    if (labelled.has(pair) !== flagged.has(pair))
      console.log(`${flagged.has(pair) ? `False: ${flagged.get(pair)}` : "Missed"}\n  ${pair}`);
  return {
    conflicts: labelled.size,
    caught: among(flagged.keys()),
    flags: flagged.size,
    "offered as repeats": among(repeats),
  };
}

async function main() {
  if (!positionals[0]) throw new Error("Name the folder that has the sets.");
  const results = {};
  for (const set of values.sets.split(",")) results[set] = await measure(set);
  console.table(results);
}

void main();
