import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { HoldfastError } from "../../../src/core/base/errors";
import { Project } from "../support/project";
import { seeded } from "../support/random";

const JOURNAL = ".holdfast/journal";
// Ranking depends on the time, so stores are compared at one moment.
const AFTERWARDS = { now: () => new Date(Date.UTC(2026, 3)) };
const TABLES = [
  "memory_items",
  "memory_anchors",
  "memory_tags",
  "memory_metadata",
  "memory_records",
  "context_modules",
  "module_memory_items",
  "supersessions",
  "record_links",
  "work_records",
  "projects",
  "milestones",
  "tasks",
  "task_dependencies",
  "task_activity",
];

/** Few wordings, tags and names, so that clones often collide. */
function memoryAction(session, random) {
  const { pick } = random;
  const ids = session.perform("listMemories", { includeSuperseded: true }).memories.map(({ id }) => id);
  const [id, content, module] = [pick(ids) ?? "0", `Text ${random.below(9)}`, pick(["m", "n"])];
  const details = () =>
    pick([
      {},
      { anchors: [pick(["a/", "*.ts", "b.md"])] },
      { tags: [pick(["x", "y"])] },
      { metadata: { k: random.below(3) } },
      { priority: pick(["critical", "important"]) },
    ]);
  return pick([
    ...Array(3).fill(["addMemory", { type: "gotcha", content, private: random.chance(0.2), ...details() }]),
    ["updateMemory", { id, content }],
    ["updateMemory", { id, ...details() }],
    ["updateMemory", { id, ...pick([{ removeTags: ["x"] }, { removeAnchors: ["a/"] }, { metadata: { k: null } }]) }],
    ["supersedeMemory", { oldId: id, content, reason: "Because." }],
    ...Array(3).fill(["supersedeMemory", { oldId: id, newId: pick(ids) }]),
    [
      pick([
        "deprecateMemories",
        "deleteMemories",
        "shareMemories",
        random.chance(0.3) ? "forgetMemories" : "shareMemories",
      ]),
      { ids: [id] },
    ],
    ["restore", { ids: [pick(session.perform("listRestorable", {}).restorable)?.id ?? "0"] }],
    ["settle", { id: pick(session.perform("listReview", {}).items)?.id ?? "0", choice: pick([1, 2]) }],
    pick([
      ["addModule", { name: module }],
      ["updateModule", { module, priority: random.below(3) }],
      ["deleteModule", { module }],
    ]),
    ["pinMemory", { module, id, position: 1 + random.below(3) }],
  ]);
}

function workAction(session, random) {
  const { pick } = random;
  const { items } = session.perform("listWork", { includeClosed: true });
  const anyOf = (...kinds) => pick(items.filter(({ kind }) => kinds.includes(kind)))?.id;
  const [id, any] = [anyOf("task") ?? "0", anyOf("project", "milestone", "task")];
  const agent = random.chance(0.3) ? "robot" : undefined;
  return pick([
    ["addWork", { kind: "project", name: "P" }],
    ["addWork", { kind: "milestone", name: "M", parent: anyOf("project") }],
    ...Array(3).fill(["addWork", { kind: "task", name: "T", parent: any, agent, private: random.chance(0.1) }]),
    ["updateWork", { id, ...pick([{ parent: any }, { status: "done" }, { files: ["a/"] }]) }],
    ["updateWork", { id, dependsOn: [anyOf("task") ?? "0"] }],
    ["logOnTask", { id, event: "plan", text: "A plan.", agent }],
    ...Array(2).fill(["advanceTask", { id, agent }]),
    [pick(["approveTask", "sendBackTask", "discardDrafts"]), { id, text: "So." }],
    ["setCurrentTask", { id }],
    ["addMemory", { type: "gotcha", content: `Text ${random.below(9)}`, project: anyOf("project") }],
    ["describeWorkspace", { name: pick(["A", "B"]) }],
    ["deleteWork", { id: any ?? "0" }],
  ]);
}

function attempt(session, [name, input]) {
  try {
    session.perform(name, input);
  } catch (error) {
    if (!(error instanceof HoldfastError)) throw error;
  }
}

/** As git does it: a file appears whole, under a new inode. */
function deliver(from, to, name) {
  to.write({ arriving: from.read(name), [`${name}/../.keep`]: "" });
  renameSync(to.path("arriving"), to.path(name));
}

async function contentsOf(project, session) {
  const review = session.perform("listReview", {});
  const problems = session.perform("diagnose", {}).problems.map(({ kind, path }) => [kind, path]);
  const found = session
    .perform("searchMemories", { query: "text", includeSuperseded: true })
    .memories.map(({ id, score }) => [id, score]);
  expect(session.save()).toBeUndefined();
  const database = await project.database();
  const tables = TABLES.map((table) => [
    table,
    (database.exec(selectAll(database, table))[0]?.values ?? []).map((row) => row.join("|")).sort(),
  ]);
  return { review, problems, found, ...Object.fromEntries(tables) };
}

/** A row's lists are compared by their text, since their key depends on the order of the writes. */
function selectAll(database, table) {
  const columns = database.exec(`SELECT name FROM pragma_table_xinfo('${table}')`)[0].values.flat();
  const shown = columns.map((name) =>
    name === "lists_key" ? "(SELECT json FROM memory_lists WHERE key = lists_key)" : name,
  );
  return `SELECT ${shown.join()} FROM ${table}`;
}

async function expectSameAsRebuild(project, session) {
  const caughtUp = await contentsOf(project, session);
  rmSync(project.path(".holdfast/local/memory.db"));
  expect(caughtUp).toEqual(await contentsOf(project, await project.session(AFTERWARDS)));
  return caughtUp;
}

const changeFiles = (project) => project.files(JOURNAL).filter((name) => name.endsWith(".json"));

test.each(Array.from({ length: Number(process.env.HOLDFAST_SEEDS ?? 3) }, (_, seed) => seed))(
  "any arrival order gives the same store as a rebuild (seed %i)",
  async (seed) => {
    const random = seeded(seed);
    // Wall clocks jump back and forth across months.
    let now = () => new Date(Date.UTC(2026, random.below(3), 1 + random.below(2)));
    const options = { newId: random.id, now: () => now() };
    const clones = [];
    for (let index = 0; index < 3; index++) {
      const project = new Project();
      clones.push({ project, session: await project.session(options) });
    }
    for (let step = 0; step < 220; step++) {
      const [{ project, session }, other] = random.shuffled(clones);
      if (!random.chance(0.2)) attempt(session, (random.chance(0.35) ? workAction : memoryAction)(session, random));
      else for (const name of changeFiles(other.project)) if (random.chance(0.8)) deliver(other.project, project, name);
    }
    now = AFTERWARDS.now;
    for (const { project, session } of clones) await expectSameAsRebuild(project, session);

    const everything = new Project();
    for (const { project } of clones) for (const name of changeFiles(project)) deliver(project, everything, name);
    const results = [];
    for (let order = 0; order < 2; order++) {
      const project = new Project();
      const session = await project.session(AFTERWARDS);
      const arrivals = random.shuffled(changeFiles(everything));
      for (const name of arrivals) {
        deliver(everything, project, name);
        if (random.chance(0.7)) session.store.catchUp();
      }
      results.push(await expectSameAsRebuild(project, session));
      for (const name of random.shuffled(arrivals).slice(0, 12)) {
        rmSync(project.path(name));
        if (random.chance(0.7)) session.store.catchUp();
      }
      await expectSameAsRebuild(project, session);
    }
    expect(results[0].memory_records.length).toBeGreaterThan(3);
    expect(results[0].work_records.length).toBeGreaterThan(3);
    expect(results[0]).toEqual(results[1]);
  },
);

test("catching up reads only what changed, also when it arrives out of order", async () => {
  const source = new Project();
  const writer = await source.session();
  const { id } = writer.perform("addMemory", { type: "gotcha", content: "First." }).memory;
  const [creation] = changeFiles(source);
  for (let index = 0; index < 40; index++) writer.perform("addMemory", { type: "gotcha", content: `Other ${index}` });
  writer.perform("updateMemory", { id, content: "Edited." });

  const project = new Project();
  const session = await project.session();
  for (const name of changeFiles(source)) if (name !== creation) deliver(source, project, name);
  session.store.catchUp();
  const before = session.store.filesRead;
  deliver(source, project, creation);
  expect(session.perform("getMemory", { id }).memory.content).toBe("Edited.");
  expect(session.store.filesRead - before).toBe(1);
});
