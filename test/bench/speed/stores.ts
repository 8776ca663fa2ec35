import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileNameOf, serializeChange } from "../../../src/core/model/changes/change";
import { openSession } from "../../../src/host/session";
import { timed } from "./figures";

const RULES = 100;
/** Every store has this one beside its seeded memories. */
export const GUARDED = { content: "No queries.", anchors: ["src/"] };

export const git = (root, ...args) =>
  execFileSync("git", ["-c", "gc.auto=0", ...args], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 });

export function commitAll(root) {
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Work");
}

function identify(root) {
  git(root, "config", "user.name", "Bench");
  git(root, "config", "user.email", "bench@example.com");
}

function writeRepository(root, data) {
  for (const file of data.files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), data.source(file));
  }
  git(root, "init", "-q", "-b", "main");
  identify(root);
  commitAll(root);
}

function importAll(session, memories) {
  const text = memories.map((memory) => JSON.stringify(memory)).join("\n");
  session.perform("importJsonl", { files: [{ path: "memories.jsonl", text }] });
}

/** Imports into a new repository, and then opens the result without its database, and in a new worktree. */
export async function measureBuilding(root, data, memories) {
  rmSync(root, { recursive: true, force: true });
  writeRepository(root, data);
  const seconds = async (work, folder = root) => {
    const session = await openSession({ root: folder, source: "bench" });
    const took = await timed(() => {
      work(session);
      session.save();
    });
    if (session.store.ports.memories.count({}) !== memories.length)
      throw new Error("The store lacks some of the memories.");
    session.close();
    return took / 1000;
  };
  const importing = await seconds((session) => importAll(session, memories));
  rmSync(join(root, ".holdfast/local/memory.db"));
  const rebuilding = await seconds((session) => session.store.catchUp());
  const { size } = statSync(join(root, ".holdfast/local/memory.db"));
  commitAll(root);
  const worktree = `${root}-worktree`;
  git(root, "worktree", "add", "-q", "--detach", worktree);
  const copying = await seconds((session) => session.store.catchUp(), worktree);
  for (const folder of [root, worktree]) rmSync(folder, { recursive: true });
  return {
    "Import of them all, seconds": importing,
    "Rebuild of memory.db, seconds": rebuilding,
    "First open in a new worktree, seconds": copying,
    "memory.db, MB": size / 2 ** 20,
  };
}

/** A git repository with the memories in it, committed and tagged. */
export async function buildStore(root, data, memories, shape) {
  writeRepository(root, data);
  // One in fifty has a history: it superseded another wording.
  const first = memories.map((memory, place) => (place % 50 ? memory : { ...memory, content: data.memory().content }));
  const session = await openSession({ root, source: "bench", watched: true });
  for (const module of data.modules()) session.perform("addModule", module);
  if (shape === "grown") for (const memory of first) session.perform("addMemory", memory);
  else importAll(session, first);
  for (let place = 0; place < memories.length; place += 50) {
    const [{ id: oldId }] = session.store.ports.records.withContent(first[place].content);
    session.perform("supersedeMemory", { oldId, content: memories[place].content });
  }
  const stored = session.store.ports.memories.count({});
  if (stored !== memories.length) throw new Error(`The store holds ${stored} of ${memories.length} memories.`);
  // So that followed files, mentions and guards have their part in every figure.
  const rule = (file) => `- Keep \`${file}\` ${data.sentence()}.\n`;
  writeFileSync(join(root, "AGENTS.md"), data.random.shuffled(data.files).slice(0, RULES).map(rule).join(""));
  session.files.refresh();
  session.perform("importRules", {});
  session.close();
  const guarded = [
    GUARDED.content,
    "--type",
    "constraint",
    "--anchor",
    ...GUARDED.anchors,
    "--forbid",
    "db.query($$$)",
  ];
  execFileSync(process.execPath, ["dist/cli.js", "-C", root, "add", ...guarded]);
  commitAll(root);
  git(root, "tag", "built");
}

/** A store with a change file for each memory, made from an imported one, where adding them all would take long. */
export async function splitStore(imported, root, data) {
  git(".", "clone", "-q", "--no-tags", imported, root);
  identify(root);
  const journal = join(root, ".holdfast/journal");
  const names = readdirSync(journal, { recursive: true }).filter((name) => name.endsWith(".json"));
  const changes = names.map((name) => JSON.parse(readFileSync(join(journal, name), "utf8")));
  for (const name of names) rmSync(join(journal, name));
  let clock = 0;
  for (const change of changes.sort((a, b) => a.clock - b.clock)) {
    const isImport = change.operations.every(({ op }) => op === "memory.create");
    for (const operations of isImport ? change.operations.map((each) => [each]) : [change.operations]) {
      const single = { ...change, id: data.random.id(), clock: ++clock, operations };
      writeFileSync(join(journal, fileNameOf(single)), serializeChange(single));
    }
  }
  commitAll(root);
  git(root, "tag", "built");
}

/** Takes away what measuring has written. */
export async function resetStore(root) {
  // A database keeps the room of rows that have gone, so one that was written to is built anew.
  if (
    existsSync(join(root, ".git/holdfast/journal")) ||
    git(root, "status", "--porcelain") ||
    git(root, "rev-list", "built..")
  )
    rmSync(join(root, ".holdfast/local/memory.db"), { force: true });
  git(root, "reset", "-q", "--hard", "built");
  git(root, "clean", "-qfd");
  for (const path of [".git/holdfast/journal", ".git/holdfast/uses", ".holdfast/local/findings.json"])
    rmSync(join(root, path), { recursive: true, force: true });
  // A folder that has only just changed is not vouched for in the saved database.
  await setTimeout(200);
  await saveDatabase(root);
}

export async function saveDatabase(root) {
  const session = await openSession({ root, source: "bench" });
  session.store.catchUp();
  session.close();
}
