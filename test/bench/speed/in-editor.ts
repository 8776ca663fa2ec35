import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { startCodeServer } from "../../../scripts/editor/code-server";
import { findCodeServer } from "../../../scripts/editor/find-code-server";
import { bundleForEditor } from "../../../scripts/editor/place-extension";
import { createProfile } from "../../../scripts/editor/profile";
import { openSession } from "../../../src/host/session";
import { runInExtensionHost } from "../../editor/harness/extension-host";
import { percentile } from "./figures";
import { commitAll, git, saveDatabase } from "./stores";

const PULLS = 7;
const CHANGES = 100;

/** Opens a workspace in a real editor, twice if it has a store: first without `memory.db`, and then to pull. */
export async function measureEditor(root, data) {
  const file = data.files[0];
  const { first, pulls } = await preparePulls(root, data, file);
  rmSync(join(root, ".holdfast/local/memory.db"));
  const rebuilding = await probe({ root, file, first, pulls: [] });
  // The editor is stopped a few seconds after its hover, which can be before it has saved a large store.
  await saveDatabase(root);
  const working = await probe({ root, file, first, pulls });
  return {
    "Editor: first hover, with a rebuild": rebuilding.opening,
    "Editor: first hover": working.opening,
    "Editor: pull of 100 changes until visible, median": percentile(working.pulls, 0.5),
    "Editor: pull of 100 changes until visible, longest": Math.max(...working.pulls),
    "Editor: a violation typed until underlined, median": percentile(working.diagnostics, 0.5),
    "Editor: longest stall while it starts": Math.max(rebuilding.stalls.start, working.stalls.start),
    "Editor: longest stall in a rebuild": rebuilding.stalls.later,
    "Editor: longest stall in the pulls": working.stalls.later,
    "Editor: most CPU time in any stall": Math.max(rebuilding.stalls.busy, working.stalls.busy),
    "Editor: peak memory added, MB": working.added,
    "Editor: peak memory added with a rebuild, MB": rebuilding.added,
  };
}

export async function measureEditorWithoutStore(root) {
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, "a.sql"), "SELECT 1;\n");
  const { stalls, added } = await probe({ root, file: "a.sql", pulls: [] });
  return { stall: Math.max(stalls.start, stalls.later), added };
}

/** Commits on a branch, of 100 changes each. The last of each is a memory that goes to the top of the file's hover. */
async function preparePulls(root, data, file) {
  const session = await openSession({ root, source: "bench", watched: true });
  const mark = (round) => {
    const memory = { type: "constraint", priority: "critical", anchors: [`${file}:1`], confidence: 0.8 + round / 100 };
    session.perform("addMemory", { ...memory, content: `Marker${round}`, keepBoth: true });
    commitAll(root);
    return { commit: git(root, "rev-parse", "HEAD").trim(), shows: `Marker${round}` };
  };
  const base = mark(0);
  const pulls = Array.from({ length: PULLS }, (_, round) => {
    for (let change = 1; change < CHANGES; change++) session.perform("addMemory", data.memory());
    return mark(round + 1);
  });
  git(root, "reset", "-q", "--hard", base.commit);
  session.close();
  return { first: base.shows, pulls };
}

async function probe(config) {
  const profile = createProfile({ "git.enabled": false });
  const files = {
    extension: join(profile.root, "holdfast"),
    workspace: join(profile.root, "bench.code-workspace"),
    bundle: join(profile.root, "probe.js"),
    report: join(profile.root, "report.json"),
  };
  // The probe starts the extension itself, so that the start is measured too.
  for (const name of ["dist", "media"]) cpSync(name, join(files.extension, name), { recursive: true });
  const manifest = { ...JSON.parse(readFileSync("package.json", "utf8")), activationEvents: [] };
  writeFileSync(join(files.extension, "package.json"), JSON.stringify(manifest));
  writeFileSync(files.workspace, JSON.stringify({ folders: [{ path: config.root }] }));
  bundleForEditor(resolve("test/bench/speed/editor-probe.ts"), files.bundle, {
    PROBE: { ...config, report: files.report },
  });
  const server = await startCodeServer(findCodeServer(), profile);
  await runInExtensionHost(server.address, files).finally(() => server.stop());
  return JSON.parse(readFileSync(files.report, "utf8"));
}
