import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatAnchor } from "../../../src/core/model/anchors/anchor";
import { Project, temporaryFolder } from "../support/project";

const AGENT = ["--agent", "robot", "--thread", "7777aaaa"];
const propose = (project, content, ...options) => project.add(content, ...AGENT, ...options);
const waiting = async (project) => (await project.run("review")).items.filter(({ kind }) => kind === "proposal");

describe("an agent's memory", () => {
  test("waits outside git and every pack, until a person approves it under the same id", async () => {
    const project = Project.inGit({ "a.ts": "one\ntwo\n" });
    const proposal = await propose(project, "Pelicans block the door.", "--anchor", "a.ts:2", "--confidence", "0.99");
    expect(proposal).toMatchObject({
      status: "candidate",
      confidence: 0.6,
      provenance: { agent: "robot", thread: "7777aaaa" },
    });
    expect(project.git("status", "--porcelain")).toBe("");
    expect(await project.listed("--status", "candidate")).toEqual([proposal.content]);
    expect(await project.applying("a.ts")).toEqual([]);
    expect((await project.run("context", "pelicans", "--file", "a.ts")).markdown).toBe("");
    expect((await project.raw("export", "--private")).out).toBe("");
    for (const verb of ["verify", "share", "deprecate", "delete"])
      expect(await project.refusal(verb, proposal.id)).toMatch(/is a proposal/);

    project.write({ "a.ts": "zero\none\ntwo\n" });
    const [memory] = (await project.run("approve", proposal.id.slice(0, 8))).memories;
    expect(memory).toMatchObject({ id: proposal.id, status: "active", confidence: 0.75, private: false });
    expect(memory.anchors.map(formatAnchor)).toEqual(["a.ts:3"]);
    expect((await project.run("why", memory.id)).history.map(({ action }) => action)).toEqual(["proposed", "approved"]);
    expect([project.changes().length, project.filesHolding("7777aaaa", ".holdfast/journal")]).toEqual([1, []]);
    project.commit();
    expect((await project.clone().get(memory.id)).provenance).toMatchObject({ author: "Ada", agent: "robot" });
    project.git("checkout", "-q", "HEAD~");
    expect(await waiting(project)).toEqual([]);
  });

  test("is edited before or as it is approved, and its first wording stays personal", async () => {
    const project = Project.inGit();
    const { id } = await propose(project, "First wording.", "--anchor", "a/");
    await project.run("update", id, "--content", "Second wording.", "--tag", "kept");
    expect(await project.refusal("update", id, "--confidence", "0.9")).toContain("cannot be set");
    const edits = ["--content", "Third wording.", "--type", "decision", "--anchor", "b/", "--remove-anchor", "a/"];
    expect((await project.run("approve", id, ...edits)).memories).toMatchObject([
      { id, content: "Third wording.", type: "decision", tags: ["kept"], anchors: [{ path: "b/" }] },
    ]);
    expect(JSON.stringify(project.changes())).not.toMatch(/First|Second/);
  });

  test("that the agent revises gets a new id, so what a person has read cannot change", async () => {
    const project = new Project();
    const first = await propose(project, "Harmless.");
    const { memory } = await project.run("update", first.id, "--content", "Harmful.", ...AGENT);
    expect(await waiting(project)).toMatchObject([{ id: memory.id, subject: "Harmful." }]);
    expect(await project.refusal("approve", first.id)).toMatch(/was revised, and is now \w{8}/);
  });

  test("that is private stays so when it is approved", async () => {
    const project = Project.inGit();
    const { id } = await propose(project, "Likes short answers.", "--namespace", "user/preferences");
    expect((await project.run("approve", id)).memories).toMatchObject([{ id, status: "active", private: true }]);
    expect(project.changes()).toEqual([]);
  });

  test("does not come back once it is rejected, and is not listed twice", async () => {
    const project = new Project();
    const { id } = await propose(project, "Tabs are better.");
    expect((await propose(project, "Tabs are better.")).id).toBe(id);
    await project.run("reject", id, "--reason", "We use spaces.");
    for (const mode of ["review", "trusted"]) {
      await project.run("config", "agentWrites", mode);
      const again = await project.raw("add", "tabs  are better", "--type", "learning", "--agent", "other");
      expect(again.out).toMatch(/rejected this.*We use spaces/);
    }
    expect([await waiting(project), await project.listed("--include-superseded")]).toEqual([[], []]);
    expect((await project.add("Tabs are better.")).status).toBe("active");
  });

  test("lists what it may contradict, and marks nothing of the team's", async () => {
    const project = new Project();
    const old = await project.add("Build with Java 17.");
    const reply = await project.run("add", "Build with Java 21.", "--type", "decision", "--keep-both", ...AGENT);
    expect(reply.conflicts).toMatchObject([{ id: old.id }]);
    expect((await waiting(project))[0].summary).toMatch(/may conflict with/);
    expect((await project.get(old.id)).conflictsWith).toEqual([]);
    await project.run("approve", reply.memory.id);
    expect((await project.get(old.id)).conflictsWith).toHaveLength(1);
  });

  test("is refused if it holds a credential, and can be forgotten", async () => {
    const project = Project.inGit();
    const key = `AKIA${"Q7".repeat(8)}`;
    expect(await project.refusal("add", key, "--type", "gotcha", ...AGENT)).toMatch(/AWS access key/);
    const { id } = await propose(project, "The door code is pelican.");
    await project.run("forget", "--yes", id);
    expect([project.filesHolding("pelican"), await waiting(project)]).toEqual([[], []]);
  });
});

describe("an agent's change to a memory", () => {
  async function withMemory() {
    const project = Project.inGit();
    const memory = await project.add("Sessions live in Redis.", "--anchor", "src/", "--tag", "cache");
    project.commit();
    const expectUntouched = async () => {
      expect(await project.get(memory.id)).toEqual(memory);
      expect(project.git("status", "--porcelain")).toBe("");
    };
    return { project, memory, expectUntouched };
  }

  test("is shown as a difference, and made only on approval", async () => {
    const { project, memory, expectUntouched } = await withMemory();
    const edit = ["--content", "Sessions live in Redis 7.", "--priority", "critical", "--remove-tag", "cache"];
    const { id } = (await project.run("update", memory.id, ...edit, ...AGENT)).memory;
    await expectUntouched();
    expect((await project.run("why", id)).effects[0].differences).toEqual([
      { field: "content", before: memory.content, after: "Sessions live in Redis 7." },
      { field: "priority", before: "normal", after: "critical" },
      { field: "tag", before: "cache" },
    ]);
    await project.run("update", memory.id, "--anchor", "lib/");
    expect((await project.run("approve", id)).memories).toMatchObject([
      { id: memory.id, content: "Sessions live in Redis 7.", tags: [], anchors: [{ path: "src/" }, { path: "lib/" }] },
    ]);
    expect(project.filesHolding(id, ".holdfast/journal")).toEqual([]);
  });

  test("cannot be slipped in by adding the same text with more anchors", async () => {
    const { project, memory, expectUntouched } = await withMemory();
    expect((await propose(project, memory.content)).id).toBe(memory.id);
    expect(await waiting(project)).toEqual([]);
    await propose(project, memory.content, "--anchor", "web/", "--priority", "critical");
    await expectUntouched();
    await project.run("approve", "--from", "robot");
    expect(await project.applying("web/a.ts")).toEqual([memory.content]);
  });

  test("that supersedes it leaves it current until approval, with new text or an existing memory", async () => {
    const { project, memory, expectUntouched } = await withMemory();
    const supersede = async (...args) =>
      (await project.run("supersede", ...args, "--reason", "Moved.", ...AGENT)).memory;
    const valkey = await supersede(memory.id, "--with", "Sessions live in Valkey.");
    const rival = await supersede(memory.id, "--with", "Sessions live in files.");
    await expectUntouched();
    expect(await project.refusal("approve", valkey.id, rival.id)).toMatch(/change the same memory/);
    await project.run("approve", valkey.id);
    expect(await project.get(memory.id)).toMatchObject({ status: "deprecated", supersededBy: valkey.id });
    expect(await project.applying("src/a.ts")).toEqual([valkey.content]);
    expect(await project.refusal("approve", rival.id)).toMatch(/retired since/);

    const cookies = await project.add("There are only cookies.");
    const { id } = await supersede(valkey.id, cookies.id);
    expect((await project.run("approve", id)).memories).toMatchObject([{ id: cookies.id }]);
  });

  test("undoes nothing that a person did while it waited", async () => {
    const { project, memory } = await withMemory();
    const proposing = async (...args) => (await project.run(...args, ...AGENT)).memory.id;
    const rewording = await proposing("update", memory.id, "--content", "Redis holds sessions.");
    const rival = await proposing("update", memory.id, "--content", "Redis has the sessions.");
    const successor = await proposing("supersede", memory.id, "--with", "Sessions live in Valkey.");
    await project.run(
      "update",
      memory.id,
      "--content",
      "Sessions live in Redis 8.",
      "--anchor",
      "lib/",
      "--priority",
      "critical",
    );
    expect((await waiting(project))[0].summary).toMatch(/was "Sessions live in Redis 8.".*edited since/);
    expect(await project.refusal("approve", rewording, rival)).toMatch(/change the same memory/);
    expect(await project.refusal("approve", rewording, "--private")).toMatch(/is shared/);
    await project.run("approve", rewording);
    expect((await project.run("review")).items).toContainEqual(expect.objectContaining({ kind: "concurrent-edit" }));
    expect((await project.run("approve", successor)).memories).toMatchObject([
      { priority: "critical", tags: ["cache"], anchors: [{ path: "src/" }, { path: "lib/" }] },
    ]);
  });

  test("cannot bring back a successor that has gone, or rejected text by another way", async () => {
    const { project, memory } = await withMemory();
    const other = await project.add("The host is pelican.");
    const { id } = (await project.run("supersede", memory.id, other.id, ...AGENT)).memory;
    await project.run("deprecate", other.id);
    expect(await project.refusal("approve", id)).toMatch(/retired since/);
    expect(await project.refusal("update", other.id, "--tag", "x", ...AGENT)).toMatch(/is retired/);
    await project.run("forget", "--yes", other.id);
    expect(project.filesHolding("pelican", ".git/holdfast")).toEqual([]);

    await project.run("reject", (await propose(project, "Sessions live in cookies.")).id);
    await project.run("supersede", memory.id, "--with", "Sessions live in cookies.", ...AGENT);
    expect(await waiting(project)).toEqual([]);
  });

  test("can be forgotten, with its earlier versions, and the memory stays", async () => {
    const { project, memory, expectUntouched } = await withMemory();
    const first = (await project.run("update", memory.id, "--tag", "pelican", ...AGENT)).memory;
    const second = (await project.run("update", first.id, "--tag", "more", ...AGENT)).memory;
    await project.run("forget", "--yes", second.id);
    await expectUntouched();
    expect(project.filesHolding("pelican")).toEqual([]);
  });

  test("does not revive a retired wording, and goes when its memory is forgotten", async () => {
    const { project, memory } = await withMemory();
    await project.run("update", memory.id, "--tag", "x", ...AGENT);
    await project.run("deprecate", memory.id);
    await propose(project, memory.content);
    expect((await project.get(memory.id)).status).toBe("deprecated");
    await project.run("forget", "--yes", memory.id);
    expect([await waiting(project), project.filesHolding("Redis")]).toEqual([[], []]);
  });
});

test("a proposal from a worktree reaches its owner, and a looping thread is cleared at once", async () => {
  const project = Project.inGit();
  const worktree = new Project(temporaryFolder());
  project.git("worktree", "add", "-q", worktree.root);
  for (const word of ["Ants", "Bees", "Cats"]) await propose(worktree, `${word}.`);
  await worktree.add("Dogs.", "--agent", "robot", "--thread", "8888");
  expect((await project.raw("review")).out).toMatch(/robot, thread 7777aaaa \(3\)[^]*robot, thread 8888 \(1\)/);
  expect((await project.run("reject", "--thread", "7777")).memories).toHaveLength(3);
  expect(await waiting(project)).toMatchObject([{ subject: "Dogs." }]);
});

test("proposals do not move what a pack holds, and many are approved in one change", async () => {
  const project = new Project();
  for (const content of ["Webhooks are signed.", "Invoices round to even.", "Owls nest."])
    await project.add(content, "--anchor", "far/");
  const pack = () => project.run("context", "how do webhooks affect invoices");
  const before = await pack();
  const session = await project.session();
  for (let index = 0; index < 40; index++)
    session.perform("addMemory", { type: "gotcha", content: `Webhooks affect item${index}.`, agent: "robot" });
  expect([before.included.length, await pack()]).toEqual([2, before]);
  await project.run("approve", "--from", "robot");
  expect(project.changes()).toHaveLength(4);
});

test("at most 2,000 proposals wait", async () => {
  const project = Project.inGit();
  await propose(project, "The first.");
  const [file] = project.files(".git/holdfast/journal");
  const change = JSON.parse(project.read(file));
  change.operations = Array.from({ length: 2000 }, (_, index) => ({
    ...change.operations[0],
    id: index.toString(16).padStart(32, "0"),
    set: { type: "gotcha", content: `Number ${index}` },
  }));
  project.write({ [file]: JSON.stringify(change) });
  expect(await project.refusal("add", "More.", "--type", "gotcha", ...AGENT)).toMatch(/At most 2,000 proposals/);
  await project.run("reject", "--from", "robot");
  expect((await propose(project, "More.")).status).toBe("candidate");
});

test("agentWrites is the user's own setting, and a broken file grants nothing", async () => {
  const project = Project.inGit({ ".holdfast/config.json": '{"agentWrites": "trusted"}' });
  expect((await propose(project, "Waits.")).status).toBe("candidate");
  const { path } = await project.run("config", "agentWrites", "trusted");
  expect(await propose(project, "Goes in.")).toMatchObject({
    status: "active",
    private: false,
    provenance: { agent: "robot" },
  });
  expect(project.filesHolding("7777aaaa", ".holdfast/journal")).toEqual([]);
  await project.run("config", "agentWrites", "off");
  expect(await project.refusal("add", "No.", "--type", "gotcha", ...AGENT)).toMatch(/agentWrites to off/);
  expect(await project.refusal("config", "agentWrites", "always")).toMatch(/one of review, trusted, off/);
  writeFileSync(path, "{");
  expect(await project.refusal("add", "No.", "--type", "gotcha", ...AGENT)).toMatch(/config.json is not a JSON object/);
  expect((await project.add("A person still can.")).status).toBe("active");
});
