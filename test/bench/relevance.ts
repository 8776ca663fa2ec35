// Replays commits that changed code and corrected a rule, and counts how often Holdfast shows that rule beforehand.
// For ordinary commits, which corrected none, it counts how much Holdfast says.
// Usage: relevance.ts <folder> [owner/name]..., where the folder holds each clone as owner+name/repo.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../../src/core/base/lists";
import { printReplay } from "./checkout";

/** A memory holds a corrected line if it has this many of the line's letters in a row. */
const RUN = 35;

const [clones, ...only] = process.argv.slice(2);
// `corrected` are lines of the parent's rule files, and `code` the source files that the commit changes.
const commits = readFileSync("test/fixtures/relevance/commits.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ repository }) => only.length === 0 || only.includes(repository));

const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

function replay(checkout, { commit, corrected, code: files }) {
  const parent = checkout.resolve(`${commit}^`);
  checkout.clearStore();
  checkout.switchTo(parent);
  const runs = corrected.flatMap((place) => {
    const [path, line] = place.split(":");
    const text = readFileSync(join(checkout.root, path), "utf8").split("\n")[line - 1];
    return lettersOf(text).match(new RegExp(`.{${RUN}}`, "g")) ?? [];
  });
  checkout.holdfast("import");
  const rules = checkout.holdfast("list", "--limit", "100000").memories;
  const ids = new Set(
    rules.filter(({ content }) => runs.some((run) => lettersOf(content).includes(run))).map(({ id }) => id),
  );

  const subject = checkout.git("log", "-1", "--format=%s", commit);
  const pack = checkout.holdfast("context", ...files.map((path) => `--file=${path}`), "--", `Task: ${subject}`);
  checkout.git("restore", "--source", commit, "--staged", "--worktree", "--", ...files);
  const { affected } = checkout.holdfast("check", "--since", "HEAD");
  return {
    inPack: pack.included.some(({ id }) => ids.has(id)),
    inFirstThree: affected.slice(0, 3).some(({ id }) => ids.has(id)),
    isOrdinary: corrected.length === 0,
    rows: affected.length,
    tokens: pack.tokens,
  };
}

function rowOf(results) {
  const [ordinary, correcting] = [true, false].map((kind) => results.filter(({ isOrdinary }) => isOrdinary === kind));
  return {
    correcting: correcting.length,
    "in the pack": correcting.filter(({ inPack }) => inPack).length,
    "in the first three": correcting.filter(({ inFirstThree }) => inFirstThree).length,
    "median tokens": correcting.map(({ tokens }) => tokens).sort((a, b) => a - b)[correcting.length >> 1],
    ordinary: ordinary.length,
    "their rows": sum(ordinary.map(({ rows }) => rows)),
    "with none": ordinary.filter(({ rows }) => rows === 0).length,
  };
}

printReplay(clones, commits, replay, rowOf);
