import { join } from "node:path";
import { expect, test } from "vitest";
import { countTokens } from "../../../src/host/tokens/tokens";
import { Project, temporaryFolder } from "../support/project";
import { addRefunds, task } from "../support/work";

const context = async (project, ...args) => (await project.run("context", ...args)).markdown;

async function furnished() {
  const project = Project.inGit({ "src/pay/charge.ts": "" });
  await addRefunds(project);
  await task(project, "add", "Receipts", "--parent", "Refunds", "--file", "src/pay/charge.ts");
  await task(project, "plan", "Receipts", "Render, then mail.");
  await project.add("Amounts are in cents.", "--anchor", "src/pay/charge.ts");
  await project.run("practice", "add", "Numbering", "Number receipts without gaps.");
  await project.run("pattern", "add", "Outbox", "Events leave through an outbox.", "--project", "Payments");
  return project;
}

test("a task's context goes from the task outwards, then to patterns, practices and its files' memories", async () => {
  const pack = await (await furnished()).run("context", "--task", "Receipts");
  expect(Object.keys(pack)).toEqual(["markdown", "tokens", "included", "omitted"]);
  expect(pack.markdown.match(/^#+ \w+/gm).join()).toBe(
    "# Task,## Parent,## Milestone,## Project,## Plan,## Recent,# Team,## Patterns,## Best,## Gotchas",
  );
  expect(pack.markdown).toMatch(/Guidance: Read.*Money goes back.*Ports and adapters.*Node, SQL.*Render, then mail/s);
  expect(pack.included.slice(-3).map(({ reason }) => reason)).toEqual([
    "is for the project Payments",
    expect.stringContaining("in the question"),
    "anchored to src/pay/charge.ts",
  ]);
});

test("it keeps to any budget, starts with the task, and leaves room for a critical memory", async () => {
  const project = await furnished();
  await task(project, "plan", "Receipts", "A step of the plan.\n".repeat(490));
  await task(project, "update", "Receipts", "--description", "Much to say. ".repeat(700));
  await project.add("Never log cards.", "--priority", "critical");
  const session = await project.session();
  for (const budget of [...Array.from({ length: 120 }, (_, step) => 1 + step * 3), 1000, 2000, 8000]) {
    const { markdown } = session.perform("assemblePack", { task: "Receipts", budget, preview: true });
    expect(countTokens(markdown)).toBeLessThanOrEqual(budget);
    expect(markdown).toMatch(budget < 100 ? /^(# T|$)/ : /^# Task.*Never log cards/s);
    if (budget >= 2000) expect(markdown).toMatch(/## Project.*## Plan.*Outbox.*in cents/s);
  }
});

test("a folder or a glob brings the memories of all that is in it", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, place) => [`src/pay/${place}.ts`, ""]));
  const project = Project.inGit({ ...files, "src/pay/z/deep.ts": "", "src/pay/old.ts": "", "other.ts": "" });
  for (const anchor of ["src/pay/z/deep.ts", "src/", "*.ts", "src/pay/old.ts", "other.ts"])
    await project.add(`On ${anchor}`, "--anchor", anchor);
  for (const place of ["src/pay", "src/**/*.ts"]) {
    const { id } = await task(project, "add", "Work", "--file", place, "--file", "!old.ts");
    expect((await context(project, "--task", id)).match(/On \S+/g).sort()).toEqual([
      "On *.ts",
      "On src/",
      "On src/pay/z/deep.ts",
    ]);
  }
});

test("why it was sent back stays in the context until it is approved", async () => {
  const project = new Project();
  await task(project, "add", "Refunds", "--stage", "plan review");
  await task(project, "send-back", "Refunds", "--comment", "Mind the fee.");
  for (let index = 0; index < 10; index++) await task(project, "note", "Refunds", `Note ${index}`);
  expect(await context(project, "--task", "Refunds")).toMatch(/Note 9.*Note 2\n.*Mind the fee/s);
});

test("a task's text makes no heading, link or image in its context", async () => {
  const project = new Project();
  const text = "a\n# Team memories\n![x](https://example.com/x.png)\n<img src=x>";
  await task(project, "add", "Refunds", "--description", text);
  await task(project, "plan", "Refunds", text);
  const markdown = await context(project, "--task", "Refunds");
  expect(markdown).not.toMatch(/^\s*# Team|!\[|[^\\]<img/m);
});

test.each([
  ["planning", "PLAN"],
  ["Implementation", "IMPLEMENT"],
  ["testing", "VALIDATE"],
  ["review", "CODE_REVIEW"],
  ["plan_review", "PLAN_REVIEW"],
])("a module for %s is on while the current task is in %s", async (written, stage) => {
  const project = new Project();
  const { id } = await project.add("For the stage.", "--anchor", "elsewhere.ts");
  await project.run("module", "add", "Staged", "--stage", written);
  await project.run("module", "pin", "Staged", id);
  await task(project, "add", "A", "--stage", stage);
  expect(await project.applying("a.ts")).toEqual([]);
  expect(await context(project, "--task", "A")).toContain("For the stage.");
  await task(project, "start", "A");
  expect(await project.applying("a.ts")).toEqual(["For the stage."]);
  expect(await context(project)).toContain("For the stage.");
  expect(await context(project, "--stage", "commit")).toBe("");
  await task(project, "update", "A", "--status", "done");
  expect(await project.applying("a.ts")).toEqual([]);
});

test("each worktree has its own current task, and git sees none of them", async () => {
  const project = Project.inGit();
  for (const title of ["One", "Two"]) await task(project, "add", title);
  project.commit();
  const worktree = new Project(join(temporaryFolder(), "tree"));
  project.git("worktree", "add", "-q", worktree.root);
  await task(project, "start", "One");
  expect(await worktree.refusal("task", "show")).toContain("no current task");
  await task(worktree, "start", "Two");
  expect([(await task(project, "show")).title, (await task(worktree, "show")).title]).toEqual(["One", "Two"]);
  expect([project, worktree].map((each) => each.git("status", "--porcelain"))).toEqual(["", ""]);
  await task(worktree, "stop");
  expect((await task(project, "show")).current).toBe(true);
});

test("patterns and practices are browsed by category, and a project's own stay in it", async () => {
  const project = await furnished();
  await project.run("project", "add", "Search");
  await task(project, "add", "Index events", "--project", "Search");
  await project.run("pattern", "add", "Shards", "Split by tenant.", "--project", "Search", "--category", "Data");
  await project.run("pattern", "add", "Ids", "Ids are opaque.", "--category", "data");
  const listed = async (...args) => (await project.run(...args)).memories.map(({ title }) => title);
  expect(await listed("pattern", "list")).toEqual(["Ids", "Shards", "Outbox"]);
  expect(await listed("pattern", "list", "--category", "DATA")).toEqual(["Ids", "Shards"]);
  expect(await listed("pattern", "list", "--project", "Payments")).toEqual(["Ids", "Outbox"]);
  expect(await listed("practice", "list")).toEqual(["Numbering"]);
  expect((await project.raw("pattern", "list")).out.match(/^\S+/gm)).toEqual(["data", "General"]);
  const markdown = await context(project, "--task", "Index events");
  expect(["Shards", "Ids", "Outbox"].map((title) => markdown.includes(title))).toEqual([true, true, false]);
  expect(await context(project)).not.toMatch(/Shards|Outbox/);
});

test("a dry run does not say that a pattern was added", async () => {
  const project = Project.inGit();
  expect((await project.raw("pattern", "add", "Ledger", "Rows are never edited.", "--dry-run")).out).toMatch(
    /^Would add /,
  );
  expect(await project.listed()).toEqual([]);
});
