import { mkdirSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Project } from "../support/project";

describe("a workspace in a subfolder", () => {
  const withWorkspace = async (folder) => {
    const project = Project.inGit({ [`${folder}/a.ts`]: "export const a = 1;\n" });
    mkdirSync(project.path(`${folder}/.holdfast`));
    await project.at(folder).add("Shared.");
    await project.at(folder).add("Mine.", "--private");
    project.commit();
    return project;
  };

  test("keeps its private memories under both names, when branches differ in its name", async () => {
    const project = await withWorkspace("pk/a");
    const mate = project.clone();
    mate.git("mv", "pk/a", "pk/b");
    mate.commit();
    project.git("fetch", "-q", mate.root, "main:renamed");
    project.git("checkout", "-q", "renamed");
    await project.at("pk/b").add("Later.", "--private");
    expect(await project.at("pk/b").listed()).toEqual(["Later.", "Mine.", "Shared."]);
    project.git("checkout", "-q", "main");
    expect(await project.at("pk/a").listed()).toEqual(["Later.", "Mine.", "Shared."]);
  });

  test("does not take the private memories of one that was merely deleted", async () => {
    const project = await withWorkspace("pk/a");
    project.git("rm", "-rq", "pk/a");
    project.write({ "pk/c/.holdfast/.keep": "", "pk/c/c.ts": "other\n" }).commit();
    expect(await project.at("pk/c").listed()).toEqual([]);
  });

  test.each(["journal", "token", "tmp", "a/Threads"])("named %s has a personal folder of its own", async (name) => {
    const project = await withWorkspace(name);
    await project.add("At the top.", "--private");
    expect(await project.listed()).toEqual(["At the top."]);
    expect(await project.at(name).listed()).toEqual(["Mine.", "Shared."]);
    expect((await project.run("doctor")).problems).toEqual([]);
  });

  test("finds the personal folder that the first release gave it under a reserved name", async () => {
    const project = await withWorkspace("threads");
    renameSync(project.path(".git/holdfast/threads%"), project.path(".git/holdfast/threads"));
    expect(await project.at("threads").listed()).toEqual(["Mine.", "Shared."]);
  });
});

describe("a project-wide memory", () => {
  const TEXT = "Money is in cents.";
  test.each([
    ["added again with an anchor", (project) => project.add(TEXT, "--anchor", "src/a.ts")],
    ["added privately with an anchor", (project) => project.add(TEXT, "--anchor", "src/a.ts", "--private")],
    [
      "imported with an anchor",
      (project) => project.importLines([{ type: "gotcha", content: TEXT, anchors: ["src/a.ts"] }]),
    ],
    [
      "the new text of an anchored one",
      async (project) =>
        project.run("update", (await project.add("Other.", "--anchor", "src/a.ts")).id, "--content", TEXT),
    ],
  ])("stays so when it is %s, until it is narrowed on purpose", async (_, repeat) => {
    const project = Project.inGit();
    const { id } = await project.add(TEXT);
    await repeat(project);
    expect(await project.applying("lib/b.ts")).toEqual([TEXT]);
    await project.run("update", id, "--anchor", "src/a.ts");
    expect([await project.applying("lib/b.ts"), await project.applying("src/a.ts")]).toEqual([[], [TEXT]]);
  });

  test("stays so when another branch adds its text with an anchor", async () => {
    const project = Project.inGit();
    await project.diverge(
      () => project.add(TEXT, "--anchor", "src/a.ts"),
      () => project.add(TEXT),
    );
    expect(await project.applying("lib/b.ts")).toEqual([TEXT]);
    expect((await project.raw("add", TEXT, "--type", "gotcha", "--anchor", "x.ts")).out).toContain(
      "project-wide already",
    );
  });
});

test("giving a memory the text of another says that they become one, and of which type", async () => {
  const project = Project.inGit();
  const other = await project.add("Never retry.", "--type", "constraint");
  const { id } = await project.add("Retries hurt.");
  const update = ["update", id, "--content", "Never retry."];
  expect((await project.run(...update, "--dry-run")).mergedWith).toEqual({ id: other.id, type: "constraint" });
  expect((await project.raw(...update)).out).toContain(`now one memory: the constraint ${other.id.slice(0, 8)}`);
});

test("discarding an agent's work keeps the comment with which a person sent it back", async () => {
  const project = Project.inGit();
  const { id } = (await project.run("task", "add", "Ship")).task;
  await project.run("task", "plan", id, "The agent's plan.", "--agent", "robot");
  await project.run("task", "advance", id, "--agent", "robot");
  await project.run("task", "send-back", id, "--comment", "Cover refunds too.");
  await project.run("task", "discard", id);
  const { task, activity } = await project.run("task", "show", id);
  expect([task.stage, task.drafts, activity.flatMap(({ text }) => text ?? [])]).toEqual([
    "PLAN",
    0,
    ["Cover refunds too."],
  ]);
});

test("restoring a discarded update brings the changes that it builds on, and no others", async () => {
  const project = Project.inGit();
  const { id } = await project.add("First.");
  await project.add("Unrelated.");
  for (const content of ["Second.", "Third."]) await project.run("update", id, "--content", content);
  const last = project.changes().at(-1).id;
  project.git("clean", "-qfdx");
  expect((await project.run("restore", last)).restored).toHaveLength(3);
  expect([await project.listed(), (await project.run("review")).items]).toEqual([["Third."], []]);
});

describe("when the personal journal cannot be written", () => {
  const block = (project) => {
    rmSync(project.path(".git/holdfast/tmp"), { recursive: true, force: true });
    project.write({ ".git/holdfast/tmp": "" });
  };

  test("an approval that was published is reported as done", async () => {
    const project = Project.inGit();
    const { id } = await project.add("Proposed.", "--agent", "robot");
    block(project);
    const { memories, warning } = await project.run("approve", id);
    expect([memories[0].status, warning]).toEqual(["active", expect.stringContaining("took effect")]);
  });

  test("a write that got halfway says which part stands", async () => {
    const project = Project.inGit();
    const ids = [(await project.add("Shared.")).id, (await project.add("Mine.", "--private")).id];
    block(project);
    expect(await project.raw("deprecate", ...ids)).toMatchObject({
      status: 2,
      error: expect.stringContaining("written to the shared journal"),
    });
  });

  test("forget cleans all else, says why it could not finish, and doctor names the copy", async () => {
    const project = Project.inGit();
    const { id } = await project.add("The door code is in the blue folder.");
    await project.run("export", "--format", "markdown");
    block(project);
    expect(await project.raw("forget", "--yes", id)).toMatchObject({
      status: 1,
      out: expect.stringContaining("not a folder"),
    });
    expect(project.filesHolding("blue folder")).toEqual([expect.stringContaining(".git/holdfast/written/")]);
    expect((await project.run("doctor")).problems).toMatchObject([{ kind: "unredacted" }]);
    rmSync(project.path(".git/holdfast/tmp"));
    await project.run("forget", "--yes", id);
    expect(project.filesHolding("blue folder")).toEqual([]);
  });
});

describe("importing a JSONL file again", () => {
  const line = {
    type: "gotcha",
    content: "The door code is in the blue folder.",
    anchors: ["a.ts", "b.ts"],
    tags: ["x"],
  };
  test.each([
    ["forgotten", ["forget", "--yes"], []],
    ["deleted", ["delete"], []],
    ["reworded", ["update", "--content", "Ask Ada."], [{ content: "Ask Ada." }]],
    [
      "narrowed",
      ["update", "--remove-anchor", "b.ts", "--remove-tag", "x"],
      [{ anchors: [{ path: "a.ts" }], tags: [] }],
    ],
  ])("leaves a line alone that was %s since", async (_, command, expected) => {
    // The first release gave such a line a random id.
    for (const first of [line, { ...line, id: 7 }, { ...line, id: "ab".repeat(16) }]) {
      const project = new Project();
      await project.importLines([first]);
      await project.run(...command, (await project.run("list")).memories[0].id);
      expect((await project.importLines([line])).imported).toBe(0);
      expect((await project.run("list")).memories).toMatchObject(expected);
    }
  });
});
