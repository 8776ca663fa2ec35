// Usage: npm run bench -- [--sizes 1000,10000,100000] [--parts building,server,matching,editor] [--keep <folder>]
//        npm run bench -- --repository <clone>
// With --keep, the stores are built once and used again. The method:
// - Memories have the word frequencies of the quality sets, with one word in ten a made-up name. One in 50 superseded another.
// - A third of the anchors are globs, half are files, and 8% each are folders and lines. There are 60 modules, a followed
//   AGENTS.md with 100 rules, and one guard.
// - The servers are called in turn: 20 calls to warm up, then 300 with no pause. The peak memory follows all of them.
// - A start is from spawning to a search's answer, 11 times. A write after a pause comes 5.5 s after a new file.
// - The editor is code-server with its Chromium on the same cores. A pull is timed from git's exit until a hover shows its last
//   memory, a violation is typed in a file of 2,000 lines, and a stall is the lateness of a 2 ms timer.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Data } from "./data";
import { table } from "./figures";
import { measureEditor, measureEditorWithoutStore } from "./in-editor";
import { measureMatching } from "./matching";
import { holdfastIn, measureServers } from "./over-mcp";
import { buildPeer, installPeer, PEER, peerIn, resetPeer } from "./peer";
import { buildStore, measureBuilding, resetStore, splitStore } from "./stores";
import { measureRepository } from "./real-repository";

const SHAPES = ["imported", "grown"];
const MAX_ADDED_SINGLY = 1000;

const { values: options } = parseArgs({
  options: {
    sizes: { type: "string", default: "1000,10000,100000" },
    parts: { type: "string", default: "building,server,matching,editor" },
    keep: { type: "string" },
    repository: { type: "string" },
  },
});
const parts = options.parts.split(",");
const say = (text) => console.error(`${new Date().toISOString().slice(11, 19)} ${text}`);

async function main() {
  if (options.repository)
    return console.log(
      table([options.repository, ""], Object.entries(await measureRepository(resolve(options.repository)))),
    );
  const given = options.keep ?? mkdtempSync(join(tmpdir(), "holdfast-bench-"));
  mkdirSync(given, { recursive: true });
  const folder = realpathSync(given);
  installPeer();
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}. The peer is ${PEER}. Times are in ms.`);
  try {
    for (const size of options.sizes.split(",").map(Number)) await measureSize(join(folder, String(size)), size);
    if (!parts.includes("editor")) return;
    const { stall, added } = await measureEditorWithoutStore(join(folder, "no-store"));
    const rows = [
      ["Editor: longest stall", stall],
      ["Editor: peak memory added, MB", added],
    ];
    console.log(`\n${table(["No store", ""], rows)}`);
  } finally {
    if (!options.keep) rmSync(folder, { recursive: true });
  }
}

async function measureSize(folder, size) {
  const roots = SHAPES.map((shape) => join(folder, shape));
  const peer = join(folder, "peer");
  const seed = new Data(size);
  const memories = Array.from({ length: size }, () => seed.memory());
  await buildOnce(roots[0], (root) => buildStore(root, new Data(size, 2), memories, "imported"));
  await buildOnce(roots[1], (root) =>
    size > MAX_ADDED_SINGLY
      ? splitStore(roots[0], root, new Data(size, 2))
      : buildStore(root, new Data(size, 2), memories, "grown"),
  );
  await buildOnce(peer, (home) => buildPeer(home, memories));

  const data = new Data(size, 3);
  const columns = [{}, {}, {}];
  const measure = async (part, work) => {
    if (!parts.includes(part)) return;
    say(`Measuring ${size}: ${part}`);
    for (const root of roots) await resetStore(root);
    (await work()).forEach((figures, place) => Object.assign(columns[place], figures));
  };
  const inEach = (work) => async () => {
    const all = [];
    for (const root of roots) all.push(await work(root, data, memories));
    return all;
  };
  if (parts.includes("building")) {
    say(`Measuring ${size}: building`);
    columns[0] = await measureBuilding(join(folder, "new"), new Data(size, 2), memories);
  }
  await measure("matching", inEach(measureMatching));
  await measure("server", () => {
    resetPeer(peer);
    const servers = [...roots.map((root) => holdfastIn(root, `${root}-home`)), peerIn(peer)];
    return measureServers(servers, data, memories);
  });
  await measure("editor", inEach(measureEditor));
  const rows = Object.keys(columns[0]).map((label) => [label, ...columns.map((column) => column[label])]);
  console.log(`\n${table([`${size.toLocaleString("en-US")} memories`, "Imported", "Grown", "Peer"], rows)}`);
}

async function buildOnce(folder, build) {
  if (existsSync(`${folder}.built`)) return;
  say(`Building ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  await build(folder);
  writeFileSync(`${folder}.built`, "");
}

void main();
