// Usage: npm run bench:anchors -- [--history] [--verbose] [--ranges N] [--seed N] [name... | CLONE@OLD..NEW...]
// Anchors ranges in an old version of a package, swaps in a new one, and compares `check` with `git diff`.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { seeded } from "../unit/support/random";
import { truthOf } from "./anchor-truth";
import { Checkout } from "./checkout";

// Given a clone and two revisions, it does the same between those commits, with the clone's history at hand.
// The thresholds in src/core/analysis/code were chosen on the first four. The others are held out.
const PROJECTS = {
  rxjs: ["rxjs", "6.6.7", "7.8.1", "src", /\.ts$/],
  gyp: ["node-gyp", "8.4.1", "10.2.0", "gyp", /\.py$/],
  bootstrap: ["bootstrap", "5.0.2", "5.3.3", "scss", /\.scss$/],
  express: ["express", "4.17.1", "5.1.0", "lib", /\.js$/],
  three: ["three", "0.150.0", "0.170.0", "src", /\.js$/],
  "node-addon-api": ["node-addon-api", "4.3.0", "8.3.0", ".", /\.h$/],
  screens: ["react-native-screens", "3.20.0", "4.4.0", ".", /\.(kt|mm)$/],
  eslint: ["eslint", "8.20.0", "9.10.0", "lib", /\.js$/],
};

const flag = { type: "boolean" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    history: flag,
    verbose: flag,
    ranges: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
  },
});
const CLI = resolve(process.env.HOLDFAST_CLI ?? "dist/cli.js");

function download(name, version) {
  const folder = join(tmpdir(), "holdfast-bench", `${name}-${version}`);
  if (!existsSync(join(folder, "package"))) {
    mkdirSync(folder, { recursive: true });
    execSync(`npm pack --silent ${name}@${version} && tar xzf ${name}-${version}.tgz`, { cwd: folder });
  }
  return join(folder, "package");
}

/** Ranges of 1 to 8 lines that start and end on text, in the files that were edited, renamed or deleted. */
function sample(root, files, random) {
  const texts = files.map((path) => ({ path, lines: readFileSync(join(root, path), "utf8").split("\n") }));
  const starts = texts.flatMap(({ path, lines }) => lines.map((_, index) => ({ path, lines, index })));
  const ranges = [];
  while (ranges.length < Number(values.ranges)) {
    const { path, lines, index } = random.pick(starts);
    const end = index + random.below(8);
    if (lines[index].trim() && lines[end]?.trim())
      ranges.push({ path, startLine: index + 1, endLine: end + 1, code: lines.slice(index, end + 1) });
  }
  return ranges;
}

function judge(range, found, { path, lineNow }) {
  const lines = range.code.map((text, index) => ({ text, now: path && lineNow(range.startLine + index) }));
  const survivors = lines.filter(({ text, now }) => now && text.trim()).map(({ now }) => now);
  const isWhole = lines.every(({ now }, index) => now && now === lines[0].now + index);
  const kind = isWhole
    ? "unchanged"
    : survivors.length * 2 >= lines.filter(({ text }) => text.trim()).length
      ? "edited"
      : "gone";
  const saysSame = found.state === "fresh" || found.state === "moved";
  const isExact = found.path === path && found.startLine === lines[0].now && found.endLine === lines.at(-1).now;
  const touches =
    found.state !== "missing" &&
    found.path === path &&
    survivors.some((line) => found.startLine <= line && line <= found.endLine);
  return {
    kind,
    found: kind === "unchanged" ? saysSame && isExact : touches,
    wrong: saysSame && kind !== "gone" && !(kind === "unchanged" ? isExact : touches),
    // git diff knows no moves or rewrapping, so it calls such code gone, and cannot say whether it was rightly found.
    beyondDiff: saysSame && kind === "gone",
    expected: `${path}:${survivors[0]}-${survivors.at(-1)}`,
  };
}

/** A workspace at the old version, the truth about each edited file, and a function that swaps in the new version. */
function fromPackage(name) {
  const [packageName, oldVersion, newVersion, folder, pattern] = PROJECTS[name];
  const [repository, bare] = [0, 1].map(() => mkdtempSync(join(tmpdir(), "holdfast-anchors-")));
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd: repository });
  const lay = (version) => {
    const source = join(download(packageName, version), folder);
    for (const target of [repository, bare]) {
      for (const entry of readdirSync(target))
        if (!entry.startsWith(".")) rmSync(join(target, entry), { recursive: true });
      for (const file of readdirSync(source, { recursive: true }))
        if (pattern.test(file)) cpSync(join(source, file), join(target, file), { recursive: true });
    }
    git("add", "-A", "--", ".", ":!.holdfast");
    git("commit", "-qm", version);
    git("tag", "-f", `v${version}`);
  };
  git("init", "-q");
  lay(newVersion);
  lay(oldVersion);
  const truth = truthOf(repository, `v${oldVersion}`, `v${newVersion}`);
  return {
    workspace: values.history ? repository : bare,
    folders: [repository, bare],
    truth,
    update: () => lay(newVersion),
  };
}

function fromClone(name) {
  const [, clone, from, to] = /^(.+)@(.+)\.\.(.+)$/.exec(name);
  const checkout = new Checkout(clone);
  const [before, after] = [from, to].map((revision) => checkout.resolve(revision));
  checkout.switchTo(before);
  const truth = new Map(
    [...truthOf(checkout.root, before, after)].filter(([path]) => /\.(tsx?|jsx?|py|go|rs|java|kt|c|cs)$/.test(path)),
  );
  return { workspace: checkout.root, folders: [checkout.root], truth, update: () => checkout.switchTo(after) };
}

function measure(name) {
  const { workspace, folders, truth, update } = name in PROJECTS ? fromPackage(name) : fromClone(name);
  const holdfast = (...args) =>
    JSON.parse(
      spawnSync(process.execPath, [CLI, "-C", workspace, ...args, "--json"], { encoding: "utf8", maxBuffer: 2 ** 28 })
        .stdout,
    );

  const ranges = sample(workspace, [...truth.keys()], seeded(Number(values.seed)));
  const lines = ranges.map(({ path, startLine, endLine }, index) =>
    JSON.stringify({ type: "gotcha", content: `${index}`, anchors: [`${path}:${startLine}-${endLine}`] }),
  );
  writeFileSync(join(workspace, ".ranges.jsonl"), lines.join("\n"));
  holdfast("import", ".ranges.jsonl");
  const notFreshAtOnce = holdfast("check").anchors.length;

  update();
  const started = performance.now();
  const reported = new Map(holdfast("check").anchors.map((anchor) => [anchor.content, anchor]));
  const seconds = (performance.now() - started) / 1000;
  const results = ranges.map((range, index) => {
    const found = reported.get(`${index}`) ?? { ...range, state: "fresh" };
    const result = judge(range, found, truth.get(range.path));
    if (values.verbose && (result.wrong || result.beyondDiff || (!result.found && result.kind !== "gone"))) {
      const verdict = result.wrong ? "WRONG" : result.beyondDiff ? "BEYOND" : "MISS";
      console.log(
        `${verdict} ${result.kind} ${range.path}:${range.startLine} is ${result.expected}, said ${found.state} ${found.path}:${found.startLine}-${found.endLine}`,
      );
      console.log(range.code.map((line) => `    | ${line.trim().slice(0, 100)}`).join("\n"));
    }
    return result;
  });
  if (values.verbose) console.log(`Kept ${workspace}`);
  else for (const target of folders) rmSync(target, { recursive: true });
  return { results, seconds, notFreshAtOnce };
}

function summarize({ results, seconds, notFreshAtOnce }) {
  const share = (among, test) => `${((100 * among.filter(test).length) / among.length).toFixed(2)}% of ${among.length}`;
  const ofKind = (kind) =>
    share(
      results.filter((result) => result.kind === kind),
      ({ found }) => found,
    );
  return {
    unchanged: ofKind("unchanged"),
    edited: ofKind("edited"),
    "silently wrong": share(results, ({ wrong }) => wrong),
    "beyond diff": results.filter(({ beyondDiff }) => beyondDiff).length,
    "not fresh at once": notFreshAtOnce,
    "check, s": Number(seconds.toFixed(2)),
  };
}

const runs = (positionals.length > 0 ? positionals : Object.keys(PROJECTS)).map((name) => ({ name, ...measure(name) }));
const all = {
  results: runs.flatMap(({ results }) => results),
  seconds: Math.max(...runs.map(({ seconds }) => seconds)),
  notFreshAtOnce: runs.reduce((sum, run) => sum + run.notFreshAtOnce, 0),
};
console.table({ ...Object.fromEntries(runs.map((run) => [run.name, summarize(run)])), all: summarize(all) });
