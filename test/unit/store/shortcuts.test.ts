// A process that stays open keeps much of what it has read. It must answer as one that has just started does.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bestMatches, rankTopHits, readMatches } from "../../../src/core/read/relevance/matches";
import { parseQuery } from "../../../src/core/read/search/query";
import { score } from "../../../src/core/read/search/rank";
import { openSession } from "../../../src/host/session";
import { cacheFolder } from "../../../src/host/user/cache-folder";
import { connect } from "../support/agent";
import { BUILT_CLI, Project } from "../support/project";
import { seeded } from "../support/random";

const IMAGE = ".holdfast/local/memory.db";
const WORDS = "retry retries gateway cache cached queue index token invoice tenant limit never always lock".split(" ");
const FILES = ["a", "b", "c", "d", "e"].flatMap((name) => [`src/api/${name}.ts`, `src/db/${name}.sql`]);
const code = (file) => [1, 2, 3, 4].map((line) => `const value${line} = readFrom("${file}", ${line});\n`).join("");
const note = (content, more = {}) => ({ type: "gotcha", content, ...more });

/** Nothing that changed in the last moments is trusted, so this makes all of it an hour old. */
function age(project) {
  const then = new Date(Date.now() - 3_600_000);
  for (const name of ["", ...fs.readdirSync(project.root, { recursive: true })]) {
    const stats = fs.lstatSync(project.path(name));
    const isChange = stats.isFile() && name.endsWith(".json");
    if (!isChange && stats.mtimeMs > Date.now() - 60_000) fs.utimesSync(project.path(name), then, then);
  }
}

test.each(Array.from({ length: Number(process.env.HOLDFAST_SEEDS ?? 1) }, (_, seed) => seed))(
  "an open session answers as a new one, whatever happens (seed %i)",
  async (seed) => {
    const { below, chance, pick } = seeded(seed);
    const project = Project.inGit(Object.fromEntries(FILES.map((file) => [file, code(file)])));
    const [open, other] = [await project.session(), await project.session()];
    const text = () => `${pick(["Use", "Never use"])} ${[0, 1, 2].map(() => pick(WORDS)).join(" ")} w${below(400)}.`;
    const anchors = () =>
      pick([[], [pick(FILES)], [`${pick(FILES)}:2-3`], ["src/api/"], ["src/db/*.sql"], ["**/a.ts"]]);
    const id = () => pick(open.store.ports.memories.list({ includeSuperseded: true }, 30).memories)?.id ?? "0";
    const lines = (count) => Array.from({ length: count }, () => JSON.stringify(note(text()))).join("\n");
    const actions = [
      () => ["addMemory", note(text(), { anchors: anchors(), priority: pick(["normal", "critical"]) })],
      () => ["addMemory", note(text(), { anchors: anchors(), keepBoth: true, private: chance(0.3) })],
      () => ["addMemory", note(text(), { agent: "robot", namespace: pick(["rules", "agent/robot", "agent/other"]) })],
      () => ["supersedeMemory", { oldId: id(), content: text() }],
      () => ["supersedeMemory", { oldId: id(), newId: id() }],
      () => ["updateMemory", { id: id(), content: text(), anchors: anchors() }],
      () => [pick(["deleteMemories", "deprecateMemories", "verifyMemories"]), { ids: [id()] }],
      () => ["approveProposals", { ids: open.store.ports.proposals.waiting().map((proposal) => proposal.id) }],
      () => ["importJsonl", { files: [{ path: "a.jsonl", text: lines(pick([3, 3, 130])) }] }],
    ];
    const edits = [
      (file) => project.write({ [file]: `// A new first line.\n${code(file)}` }),
      (file) => project.write({ [file]: code(file) }),
      (file) => fs.rmSync(project.path(file), { force: true }),
      (file) => project.write({ [file.replace("src/", "lib/")]: code(file) }),
    ];
    open.perform("addModule", { name: "api", filePatterns: ["src/api/**"], memoryTypes: ["gotcha"] });

    let written = 0;
    for (let step = 0; step < 40; step++) {
      try {
        pick([open, open, other]).perform(...pick(actions)());
        written++;
      } catch (error) {
        if (error.code !== "invalid" && error.code !== "not-found") throw error;
      }
      if (chance(0.3)) pick(edits)(pick(FILES));
      if (chance(0.3)) expect(open.save()).toBeUndefined();
      if (chance(0.3)) fs.rmSync(project.path(IMAGE), { force: true });
      age(project);
      const query = `${pick(WORDS)} ${pick(WORDS).slice(0, 4)}`;
      const questions = [
        ["searchMemories", { query, limit: 5, includeProposals: chance(0.5), reader: "robot" }],
        ["searchMemories", { query: `w${below(40)}`, includeSuperseded: chance(0.5) }],
        ["memoriesFor", { file: pick(FILES) }],
        ["assemblePack", { files: [pick(FILES)], question: query, budget: 300, preview: true }],
      ];
      const fresh = await openSession({ root: project.root, source: "test", quickStart: chance(0.5) });
      for (const question of questions) expect(open.perform(...question)).toEqual(fresh.perform(...question));
      fresh.store.close();
    }
    expect(written).toBeGreaterThan(25);
  },
);

describe("a month with many change files", () => {
  async function crowded() {
    const project = Project.inGit();
    const session = await project.session();
    for (let number = 0; number < 260; number++) session.perform("addMemory", note(`Note n${number}.`));
    age(project);
    await setTimeout(150);
    session.save();
    return { project, session };
  }
  const finds = (session, query) => session.perform("searchMemories", { query }).memories.map(({ content }) => content);
  const editInPlace = (project, from, to) => {
    const [file] = project.filesHolding(from, ".holdfast/journal");
    project.write({ [file]: project.read(file).replace(from, to) });
  };

  test("shows each process the other's write at once, however close together they come", async () => {
    const { project, session } = await crowded();
    const other = await project.session();
    for (let round = 0; round < 20; round++) {
      session.perform("addMemory", note(`Ping ${round}.`));
      other.perform("addMemory", note(`Pong ${round}.`));
      session.store.catchUp();
      expect([session.store.ports.memories.count({}), other.store.ports.memories.count({})]).toEqual([
        262 + 2 * round,
        262 + 2 * round,
      ]);
    }
  });

  test("sets the folder's time back after a write, and sees a file go straight afterwards", async () => {
    const { project, session } = await crowded();
    session.perform("addMemory", note("Short-lived."));
    const [file] = project.filesHolding("Short-lived.", ".holdfast/journal");
    expect(fs.statSync(dirname(project.path(file))).mtimeMs).toBeLessThan(
      fs.statSync(project.path(file)).mtimeMs - 1000,
    );
    fs.rmSync(project.path(file));
    expect(finds(session, "lived")).toEqual([]);
  });

  test("never gives the folder the same second twice, which would hide a change from git's untracked cache", async () => {
    const { project, session } = await crowded();
    const folder = dirname(project.path(project.files(".holdfast/journal").at(-1)));
    const setBack = Array.from({ length: 60 }, (_, number) => {
      session.perform("addMemory", note(`Late n${number}.`));
      return fs.statSync(folder);
    }).filter(({ mtimeMs, ctimeMs }) => mtimeMs < ctimeMs - 1000);
    expect(setBack.length).toBeGreaterThan(50);
    expect(new Set(setBack.map(({ mtimeMs }) => Math.floor(mtimeMs / 1000))).size).toBe(setBack.length);
  });

  test("reads a file again that git was still writing", async () => {
    const { project, session } = await crowded();
    const teammate = new Project();
    await teammate.add("Pulled.");
    const [file] = teammate.files(".holdfast/journal");
    project.write({ [file]: "" });
    // However slow the machine is, the file is new when the session looks.
    vi.setSystemTime(fs.statSync(project.path(file)).mtime);
    onTestFinished(() => vi.useRealTimers());
    expect(finds(session, "pulled")).toEqual([]);
    project.write({ [file]: teammate.read(file) });
    expect(finds(session, "pulled")).toEqual(["Pulled."]);
  });

  test("shows a file that a checkout replaces", async () => {
    const { project, session } = await crowded();
    project.commit();
    project.git("checkout", "-qb", "side");
    editInPlace(project, "Note n17.", "Mended.");
    project.commit();
    project.git("checkout", "-q", "main");
    expect(finds(session, "mended")).toEqual([]);
    project.git("checkout", "-q", "side");
    expect(finds(session, "mended")).toEqual(["Mended."]);
  });

  test("an edit that a shortcut passed over is seen by the time the store is saved", async () => {
    const { project, session } = await crowded();
    editInPlace(project, "Note n17.", "Mended.");
    await project.add("Another.");
    expect(finds(session, "another")).toEqual(["Another."]);
    session.save();
    expect(finds(session, "mended")).toEqual(["Mended."]);
  });

  test("a process that has been open for a minute looks at every file when it next saves", async () => {
    const { project, session } = await crowded();
    session.save();
    editInPlace(project, "Note n17.", "Mended.");
    session.save();
    expect(finds(session, "mended")).toEqual([]);
    vi.setSystemTime(Date.now() + 61_000);
    onTestFinished(() => vi.useRealTimers());
    session.save();
    expect(finds(session, "mended")).toEqual(["Mended."]);
  });

  test("a server starts without looking at each file, and a command does look", async () => {
    const { project, session } = await crowded();
    session.perform("addMemory", note("One more."));
    await setTimeout(150);
    session.save();
    editInPlace(project, "Note n17.", "Mended.");
    const [server, command] = [await project.session({ quickStart: true }), await project.session()];
    expect([finds(server, "mended"), finds(command, "mended")]).toEqual([[], ["Mended."]]);
    server.save();
    expect(finds(server, "mended")).toEqual(["Mended."]);
  });
});

describe("what is known of the working tree", () => {
  test("the list of files is kept until a file comes or goes, or what is ignored changes", async () => {
    const project = Project.inGit({ "src/a.ts": "", ".gitignore": "*.log\n", "logs/only.log": "", "lone/old.ts": "" });
    fs.rmSync(project.path("lone/old.ts"));
    project.write({ "logs/.gitignore": ".gitignore\n" });
    fs.mkdirSync(project.path("src/empty/deeper"), { recursive: true });
    const { files } = await project.session();
    const listed = () => (files.refresh(), files.list());
    const after = (change) => {
      age(project);
      const before = (listed(), listed());
      change();
      const now = listed();
      return [now.filter((file) => !before.includes(file)), before.filter((file) => !now.includes(file))];
    };
    expect(after(() => project.write({ "src/empty/deeper/b.ts": "" }))).toEqual([["src/empty/deeper/b.ts"], []]);
    expect(after(() => project.write({ "logs/README": "" }))).toEqual([["logs/README"], []]);
    expect(after(() => fs.appendFileSync(project.path(".gitignore"), "b.ts\n"))).toEqual([
      [],
      ["src/empty/deeper/b.ts"],
    ]);
    expect(after(() => project.git("add", "-f", "logs/only.log"))).toEqual([["logs/only.log"], []]);
    expect(after(() => fs.rmSync(project.path("src/a.ts")))).toEqual([[], ["src/a.ts"]]);
    expect(after(() => project.write({ "lone/new.ts": "" }))).toEqual([["lone/new.ts"], []]);
    expect(after(() => fs.appendFileSync(project.path("logs/.gitignore"), "README\n"))).toEqual([[], ["logs/README"]]);
    const user = new Project(process.env.XDG_CONFIG_HOME);
    expect(after(() => user.write({ "git/ignore": "new.ts\n" }))).toEqual([[], ["lone/new.ts"]]);
  });

  test("an edit of git's exclude file is seen through a link", async () => {
    const project = Project.inGit().write({ "secret.ts": "" });
    const dotfiles = new Project().write({ exclude: "" });
    fs.rmSync(project.path(".git/info"), { recursive: true, force: true });
    fs.mkdirSync(project.path(".git/info"));
    fs.symlinkSync(dotfiles.path("exclude"), project.path(".git/info/exclude"));
    const { files } = await project.session();
    const listed = () => (files.refresh(), files.list());
    await setTimeout(150);
    expect((listed(), listed())).toContain("secret.ts");
    dotfiles.write({ exclude: "secret.ts\n" });
    expect(listed()).not.toContain("secret.ts");
  });

  test("a folder is followed when a file takes its name", async () => {
    const project = Project.inGit({ "build/a.ts": code("a") });
    await project.add("Builds are cached.", "--anchor", "build/");
    const session = await project.session();
    expect(session.perform("memoriesFor", { file: "build/a.ts" }).memories).toHaveLength(1);
    project.git("mv", "build", "tools");
    project.write({ build: "#!/bin/sh\n" });
    expect(session.perform("memoriesFor", { file: "tools/a.ts" }).memories).toHaveLength(1);
  });

  test("a glob whose files are all outside a sparse checkout is not missing", async () => {
    const project = Project.inGit({ "db/schema.sql": "", "src/a.ts": "" });
    await project.add("Migrations only add.", "--anchor", "*.sql");
    project.git("sparse-checkout", "set", "src", ".holdfast");
    expect([project.files("db"), (await project.run("check")).anchors]).toEqual([[], []]);
  });

  test("the search for stale anchors goes on where its time ran out, and sees a later edit", async () => {
    const project = Project.inGit(Object.fromEntries(FILES.map((file) => [file, code(file)])));
    const session = await project.session();
    for (const file of FILES) session.perform("addMemory", note(file, { anchors: [`${file}:2`] }));
    const stale = () => session.perform("listReview", { quick: true }).items.filter(({ kind }) => kind === "stale");
    session.perform("findStale", {});
    project.write({ [FILES[3]]: code(FILES[3]).replace(", 2)", ", 20)") });
    const step = () => session.perform("findStale", { milliseconds: 0 }).remaining;
    expect([step(), stale()]).toEqual([FILES.length - 1, []]);
    expect(FILES.slice(1).map(step).at(-1)).toBe(0);
    expect(stale()).toMatchObject([{ subject: FILES[3] }]);
  });

  test("a write names the author, the branch and the commit as they are now", async () => {
    const project = Project.inGit();
    const session = await project.session();
    const provenance = (content) => session.perform("addMemory", note(content)).memory.provenance;
    for (const [change, expected] of [
      [() => project.identify("Bo"), () => ({ author: "Bo" })],
      [() => project.git("checkout", "-qb", "side"), () => ({ branch: "side" })],
      [() => project.commit(), () => ({ commit: project.git("rev-parse", "HEAD") })],
    ]) {
      age(project);
      provenance(`Before ${change}.`);
      change();
      expect(provenance(`After ${change}.`)).toMatchObject(expected());
    }
  });
});

test("a database that outgrows the room it was loaded with is saved whole", async () => {
  const project = new Project();
  await project.add("First.");
  const session = await project.session();
  for (const count of [1, 300]) {
    const lines = Array.from({ length: count }, (_, number) => note(`${count} ${number} ${"long ".repeat(1000)}`));
    const text = lines.map((line) => JSON.stringify(line)).join("\n");
    session.perform("importJsonl", { files: [{ path: "a.jsonl", text }] });
    expect(session.save()).toBeUndefined();
    expect((await project.database()).exec("PRAGMA integrity_check")[0].values).toEqual([["ok"]]);
    const { store } = await project.session();
    store.catchUp();
    expect([store.ports.memories.count({}), store.filesRead]).toEqual([session.store.ports.memories.count({}), 0]);
  }
});

test("a database that is mostly what has gone is built anew", async () => {
  const project = Project.inGit();
  await project.add("Stays.");
  project.commit();
  await project.importLines(Array.from({ length: 2100 }, (_, number) => note(`Goes n${number}.`)));
  const { size } = fs.statSync(project.path(IMAGE));
  project.git("clean", "-qfd", ".holdfast/journal");
  expect([await project.listed(), await project.listed()]).toEqual([["Stays."], ["Stays."]]);
  expect(fs.statSync(project.path(IMAGE)).size).toBeLessThan(size / 4);
});

test("the CLI keeps its bytecode, and runs without it when that is damaged or cannot be kept", () => {
  const project = new Project();
  const run = (env) =>
    execFileSync(process.execPath, [BUILT_CLI, "list", "--json"], {
      cwd: project.root,
      env: { ...process.env, ...env },
    });
  const first = run();
  const cache = new Project(cacheFolder());
  const [file, another] = cache.files("code");
  const { mtimeMs } = fs.statSync(cache.path(file));
  expect([run(), another, fs.statSync(cache.path(file)).mtimeMs]).toEqual([first, undefined, mtimeMs]);

  const damaged = fs.readFileSync(cache.path(file)).fill(0, 20_000, 24_096);
  cache.write({ [file]: damaged });
  expect(run()).toEqual(first);
  expect(fs.readFileSync(cache.path(file)).equals(damaged)).toBe(false);
  const blocked = project.write({ blocked: "" }).path("blocked");
  expect(run({ XDG_CACHE_HOME: blocked, LOCALAPPDATA: blocked })).toEqual(first);
});

test("the server's bytecode is accepted again, though it changes V8's flags as it runs", async () => {
  const project = new Project();
  const serve = async () => {
    const agent = await connect(project.root);
    for (let round = 0; round < 30; round++) await agent.call("get_context", { question: `Question ${round}?` });
    await agent.client.close();
    const cache = new Project(cacheFolder());
    return cache.files("code").map((file) => [file, fs.statSync(cache.path(file)).mtimeMs]);
  };
  const first = await serve();
  expect(first.filter(([file]) => file.includes("server"))).toHaveLength(1);
  expect(await serve()).toEqual(first);
});

test("the top of a ranking is the same without the hits below it", async () => {
  const { below, pick } = seeded(5);
  const words = (count) => Array.from({ length: count }, () => `w${below(1 + below(60))}`).join(" ");
  const project = new Project();
  await project.importLines(
    Array.from({ length: 400 }, () =>
      note(words(8), { priority: pick(["normal", "normal", "critical"]), status: pick(["active", "deprecated"]) }),
    ),
  );
  const { workspace } = (await project.session()).current();
  workspace.fold.catchUp();
  const index = workspace.search.index({});
  for (let round = 0; round < 200; round++) {
    const [scores, limit, share] = [
      score(index, parseQuery(index, words(6), false)),
      1 + below(40),
      pick([0, 0.2, 0.6]),
    ];
    expect(readMatches(index, rankTopHits(workspace, scores, {}, limit, share))).toEqual(
      bestMatches(workspace, scores.hitsFrom(share * scores.best), {}, limit),
    );
  }
});
