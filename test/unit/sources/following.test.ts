import { rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Project } from "../support/project";

const CENTS = "Amounts are stored as integer cents.";
const RETRY = "Retry a failed refund at most three times.";
const RETRY_LATER = "Retry a failed refund at most five times.";
const CLOCK = "Never read the clock in a handler.";
const rulesFile = (...rules) => `${rules.map((rule) => `- ${rule}\n`).join("")}`;
const bodies = (contents) => contents.map((content) => content.replace(/^.*:\n/, ""));

async function imported(...options) {
  const project = Project.inGit({ "AGENTS.md": rulesFile(CENTS, RETRY), "src/a.ts": "", "lib/b.ts": "" });
  await project.run("import", ...options);
  project.commit();
  const edit = (...rules) => project.write({ "AGENTS.md": rulesFile(...rules) });
  const applying = async (file = "src/a.ts") => bodies(await project.applying(file)).sort();
  const find = async (text) => (await project.run("list")).memories.find(({ content }) => content.includes(text));
  const review = async () => (await project.run("review")).items.filter(({ kind }) => kind === "source");
  const sources = async () => (await project.run("check")).sources.map(({ path, state }) => `${path} ${state}`);
  return { project, edit, applying, find, review, sources };
}

describe("a followed file", () => {
  test("its edits apply at once and write nothing, under the ids that an import then records", async () => {
    const { project, edit, applying, find, sources } = await imported();
    expect(await sources()).toEqual([]);
    edit(RETRY_LATER, CLOCK).commit();

    expect(await applying()).toEqual([CLOCK, RETRY_LATER]);
    expect((await project.run("search", "refund")).memories.map(({ content }) => content)).toEqual([
      (await find("five")).content,
    ]);
    expect((await project.run("context", "how often is a refund retried?")).markdown).toContain("five times");
    expect((await find("clock")).ruleFile).toEqual({ path: "AGENTS.md", line: 2, followed: true });
    expect(await sources()).toEqual(["AGENTS.md changed"]);
    expect(project.git("status", "--porcelain")).toBe("");

    const ids = async (clone) => (await clone.run("list")).memories.map(({ id }) => id).sort();
    const before = await ids(project);
    expect(await ids(project.clone())).toEqual(before);
    const { changes } = await project.run("import");
    expect(changes.map(({ action }) => action).sort()).toEqual(["new", "retired", "reworded"]);
    expect(await ids(project)).toEqual(before);
    expect(await sources()).toEqual([]);
  });

  test("a running process sees a checkout, and an undone edit leaves no trace", async () => {
    const { project, edit } = await imported();
    const session = await project.session();
    const listed = () => session.perform("listMemories", { includeSuperseded: true }).memories;
    const before = listed();
    edit(CENTS, RETRY_LATER);
    expect(listed()).toHaveLength(3);
    project.git("checkout", "AGENTS.md");
    expect(listed().map(({ id, status }) => [id, status])).toEqual(before.map(({ id, status }) => [id, status]));
  });

  test("unsaved text does not count", async () => {
    const { project } = await imported();
    const session = await project.session();
    session.files.setUnsaved("AGENTS.md", "- Amounts are");
    expect(session.perform("listMemories", {}).memories).toHaveLength(2);
  });

  test("a new wording keeps what people gave the old one, and can be changed before any import", async () => {
    const { project, edit, find } = await imported();
    await project.run("update", (await find("three")).id, "--tag", "refunds", "--anchor", "src/");
    edit(CENTS, RETRY_LATER, CLOCK);
    expect(await find("five")).toMatchObject({ tags: ["refunds"], anchors: [{ path: "src/" }] });

    await project.run("update", (await find("five")).id, "--priority", "critical", "--remove-anchor", "src/");
    expect(await find("five")).toMatchObject({ priority: "critical", anchors: [] });
    expect((await project.run("review")).items).toEqual([]);
    // Only the rule that was changed is in the journal, which stands without the file.
    rmSync(project.path("AGENTS.md"));
    expect(bodies(await project.listed())).toEqual([CENTS, RETRY_LATER]);
    expect((await project.run("doctor")).problems).toEqual([]);
  });

  test("a rule that moves to another followed file takes that file's scope", async () => {
    const { project, edit, applying, find, review } = await imported();
    await project.write({ "lib/AGENTS.md": rulesFile(CLOCK) }).run("import");
    await project.run("update", (await find("three")).id, "--tag", "refunds");
    edit(CENTS).write({ "lib/AGENTS.md": rulesFile(CLOCK, RETRY) });

    expect(await applying()).toEqual([CENTS]);
    expect(await applying("lib/b.ts")).toEqual([CENTS, CLOCK, RETRY]);
    expect((await find("three")).tags).toEqual(["refunds"]);
    expect(await review()).toEqual([]);
  });

  test.each([
    ["let go", "1", [CENTS]],
    ["kept", "2", [CENTS, RETRY]],
  ])("a removed rule stops applying, and can be %s", async (_, choice, expected) => {
    const { project, edit, applying, review } = await imported();
    edit(CENTS);
    expect(await applying()).toEqual([CENTS]);
    const [item] = await review();
    expect(item.summary).toContain("removed from AGENTS.md");

    await project.run("review", "settle", item.id, choice);
    expect(await applying()).toEqual(expected);
    expect(await review()).toEqual([]);
    await project.run("import");
    expect(await applying()).toEqual(expected);
  });

  test("its memories stay when the whole file goes", async () => {
    const { project, applying, sources } = await imported();
    rmSync(project.path("AGENTS.md"));
    expect(await applying()).toEqual([CENTS, RETRY]);
    expect(await sources()).toEqual(["AGENTS.md gone"]);
  });

  test("a file that goes leaves its last committed rules, unless an import is newer", async () => {
    const { project, edit, applying } = await imported();
    edit(RETRY_LATER).commit();
    rmSync(project.path("AGENTS.md"));
    expect(await applying()).toEqual([RETRY_LATER]);
    project.commit();
    expect(bodies(await project.clone().listed())).toEqual([RETRY_LATER]);

    edit(RETRY_LATER).commit();
    await edit(RETRY_LATER, CLOCK).run("import");
    rmSync(project.path("AGENTS.md"));
    project.commit();
    expect(await applying()).toEqual([CLOCK, RETRY_LATER]);
  });

  test("neither a private file nor a private addition writes to the shared journal", async () => {
    const { project, edit, find } = await imported();
    await project
      .write({ ".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "- Always answer briefly.\n" })
      .run("import", "CLAUDE.local.md");
    edit(CENTS, CLOCK).write({ "CLAUDE.local.md": rulesFile("Always answer briefly.", RETRY) });
    await project.run("update", (await find("three")).id, "--tag", "mine");
    await project.add((await find("clock")).content, "--private");
    expect(project.changes()).toHaveLength(1);
  });

  test.each([
    ["the memory's", "1", "Retry a failed refund once."],
    ["the file's", "2", RETRY_LATER],
  ])("when a person changed the memory too, Review shows both, and %s text can be taken", async (_, choice, text) => {
    const { project, edit, applying, find, review } = await imported();
    await project.run("update", (await find("three")).id, "--content", "Retry a failed refund once.");
    expect(await review()).toEqual([]);
    edit(CENTS, RETRY_LATER);
    expect(await applying()).toEqual([CENTS, "Retry a failed refund once."]);
    const [item] = await review();
    expect(bodies(item.choices.map(({ detail }) => detail))).toEqual(["Retry a failed refund once.", RETRY_LATER]);

    await project.run("review", "settle", item.id, choice);
    expect(await applying()).toEqual([CENTS, text]);
    expect(await review()).toEqual([]);
    edit(CENTS, "Retry a failed refund at most nine times.");
    expect(await review()).toHaveLength(choice === "1" ? 1 : 0);
  });

  test.each([["delete"], ["deprecate"], ["forget", "--yes"]])("after %s, a rule stays out", async (...command) => {
    const { project, edit, applying, find, review } = await imported();
    edit(CENTS, RETRY, CLOCK);
    await project.run(...command, (await find("clock")).id);
    await project.run(...command, (await find("three")).id);
    edit(CLOCK, RETRY, CENTS);
    expect(await applying()).toEqual([CENTS]);
    expect(await review()).toEqual([]);
    if (command[0] === "forget") expect(project.filesHolding("the clock", ".holdfast")).toEqual([]);
  });

  test("an unticked rule stays out, also when it is reworded, until it is ticked", async () => {
    const project = Project.inGit({ "AGENTS.md": rulesFile(CENTS, RETRY) });
    const session = await project.session();
    const preview = () => session.perform("importRules", { dryRun: true });
    session.perform("importRules", { only: [preview().changes[0].id] });
    expect(project.filesHolding("refund", ".holdfast/journal")).toEqual([]);

    project.write({ "AGENTS.md": rulesFile(CENTS, RETRY_LATER, CLOCK) });
    await project.run("import");
    expect(bodies(await project.listed())).toEqual([CENTS, CLOCK]);
    const { changes, unticked } = preview();
    expect([changes, bodies(unticked.map(({ content }) => content))]).toEqual([[], [RETRY_LATER]]);
    session.perform("importRules", { only: [unticked[0].id] });
    expect(bodies(await project.listed())).toEqual([CENTS, CLOCK, RETRY_LATER]);
  });

  test("with conflict markers, the journal's rules stand, and check says why", async () => {
    const { project, applying } = await imported();
    project.write({ "AGENTS.md": `- ${CENTS}\n<<<<<<< HEAD\n- ${RETRY}\n=======\n- ${RETRY_LATER}\n>>>>>>> side\n` });
    expect(await applying()).toEqual([CENTS, RETRY]);
    expect((await project.run("check")).sources).toMatchObject([{ problem: "It holds merge conflict markers." }]);
  });

  test("it cannot bring an ignored file or a credential into the team's memories", async () => {
    const { project, edit, applying } = await imported();
    edit(CENTS, `${RETRY} The key is ${"AKIA"}ABCDEFGHIJKLMNOP.`);
    expect(await applying()).toEqual([CENTS, RETRY]);
    expect((await project.run("review")).items).toMatchObject([
      { summary: expect.stringMatching(/line 2: It looks like it holds/) },
    ]);
    project.write({ ".gitignore": "notes.md\n", "notes.md": rulesFile("My own password hint.") });
    rmSync(project.path("AGENTS.md"));
    symlinkSync("notes.md", project.path("AGENTS.md"));
    expect(await applying()).toEqual([CENTS, RETRY]);
  });

  test("a private file is followed privately", async () => {
    const project = Project.inGit({ ".gitignore": "CLAUDE.local.md\n" }).write({ "CLAUDE.local.md": rulesFile(CENTS) });
    await project.run("import", "CLAUDE.local.md");
    project.write({ "CLAUDE.local.md": rulesFile(CENTS, CLOCK) });
    expect((await project.run("list")).memories.map((memory) => memory.private)).toEqual([true, true]);
    expect(project.changes()).toEqual([]);
  });

  test("a decision record that is superseded in its file stops applying", async () => {
    const record = (status) => `# 1. Count in cents\n\n## Status\n\n${status}\n\n## Decision\n\n${CENTS}\n`;
    const project = Project.inGit({ "docs/adr/0001-cents.md": record("Accepted") });
    await project.run("import");
    project.write({ "docs/adr/0001-cents.md": record("Deprecated") });
    expect(await project.applying("README.md")).toEqual([]);
  });
});

describe("a file that is not followed", () => {
  test("a copy stays as it is, and its drifted rules are marked until the file is followed", async () => {
    const { project, edit, applying, find, review, sources } = await imported("--copy");
    edit(CENTS, RETRY_LATER, CLOCK);
    expect(await applying()).toEqual([CENTS, RETRY]);
    expect((await find("cents")).ruleFile.drifted).toBeUndefined();
    expect((await project.raw("for", "src/a.ts")).out).toMatch(/\[changed in its file\]\n.*three times/);
    expect(await sources()).toEqual(["AGENTS.md changed"]);

    await project.run("review", "settle", (await review())[0].id, "1");
    expect(await applying()).toEqual([CENTS, CLOCK, RETRY_LATER]);
  });

  test("a store whose import recorded no file is read as a copy, and verifying takes the mark off", async () => {
    const { project, edit, applying, find, review } = await imported();
    for (const name of project.files(".holdfast/journal"))
      project.write({ [name]: JSON.stringify({ ...JSON.parse(project.read(name)), sources: undefined }) });
    edit(CENTS);
    expect(await applying()).toEqual([CENTS, RETRY]);
    expect((await find("three")).ruleFile).toMatchObject({ followed: false, drifted: true });
    await project.run("verify", (await find("three")).id);
    expect(await review()).toEqual([]);
  });

  test("a file that was never imported is named, and not read", async () => {
    const { project, applying, sources } = await imported();
    project.write({ "src/AGENTS.md": rulesFile(CLOCK), "src/CLAUDE.md": "@AGENTS.md\n" });
    expect(await applying()).toEqual([CENTS, RETRY]);
    expect(await sources()).toEqual(["src/AGENTS.md new"]);
  });
});

describe("editing a rule in its file", () => {
  const FIRST = "- Amounts are **always** stored as\r\n  integer cents.\r\n";
  const FILE = `# Billing\r\n\r\n${FIRST}- Refunds must have a ticket.\r\n\r\nNever read the clock.\r\n`;

  test.each([
    ["cents", "Amounts are always stored as integer millicents.", FILE.replace("cents", "millicents")],
    ["cents", "Never use floats.", FILE.replace(FIRST, "- Never use floats.\r\n")],
    ["cents", undefined, FILE.replace(FIRST, "")],
    ["clock", "One rule.\n\n## And a heading\n\nAnother rule.", undefined],
  ])("the rule on %s, given %j", async (word, content, after) => {
    const project = Project.inGit({ "AGENTS.md": FILE });
    await project.run("import");
    const { id } = (await project.run("search", word)).memories[0];
    await project.run("update", id, "--tag", "mine");
    const session = await project.session();
    const { edit } = session.perform("planSourceEdit", { id, content });
    expect(edit.change?.after).toBe(after);
    if (!after) return expect(edit).toMatchObject({ path: "AGENTS.md", line: 7 });

    project.write({ "AGENTS.md": after });
    session.perform("recordSourceEdit", { id, path: edit.path, ruleId: edit.change.ruleId });
    expect(bodies(await project.listed("--tag", "mine"))).toEqual(content ? [content] : []);
    expect((await project.run("review")).items).toEqual([]);
    expect((await project.run("check")).sources).toEqual([]);
  });
});

test("a private copy of a rule is marked once the team's wording changes, until it is verified", async () => {
  const project = Project.inGit({ "AGENTS.md": "- Leases last sixty seconds at most.\n" });
  await project.run("import");
  const [{ content }] = (await project.run("list")).memories;
  const shared = await project.add("Tokens rotate daily.");
  for (const text of [content, shared.content]) await project.add(text, "--private", "--tag", "mine");
  const marks = async () => (await project.raw("context")).out.match(/retired by the team/g)?.length ?? 0;
  expect(await marks()).toBe(0);

  project.write({ "AGENTS.md": "- Leases last ninety seconds at most.\n" }).commit();
  const teammate = project.clone();
  await teammate.run("supersede", shared.id, "--with", "Tokens rotate hourly.");
  project.git("pull", "-q", teammate.root, teammate.commit());
  expect(await marks()).toBe(2);

  const copies = (await project.run("list", "--tag", "mine")).memories.filter((memory) => memory.private);
  await project.run("verify", ...copies.map(({ id }) => id));
  expect(await marks()).toBe(0);
});

test("an editor follows a rule file that another process imports, before its watcher reports the file", async () => {
  const project = Project.inGit({ "a.ts": "" });
  const session = await project.session({ watched: true });
  session.perform("getOverview", {});
  await project.write({ "AGENTS.md": "- Never retry a declined card.\n" }).run("import");
  const [{ ruleFile }] = session.perform("memoriesFor", { file: "a.ts" }).memories;
  expect(ruleFile).toEqual({ path: "AGENTS.md", line: 1, followed: true });
});
