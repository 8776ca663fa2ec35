import { renameSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Project } from "../support/project";

const RULE = "- Always wrap calls in a transaction.\n";
const memoriesOf = async (project) => (await project.run("list")).memories;
const exported = async (project, format) =>
  (await project.run("export", "--format", format)).files.map((file) => project.read(file)).join("");

describe("text that git would not share", () => {
  test("is private when its file is outside the workspace, and is never taken for a file inside", async () => {
    const project = Project.inGit({ "AGENTS.md": "- Never commit to main.\n" });
    const [home, other] = [RULE, "- Always answer in German.\n"].map((text) =>
      new Project().write({ "CLAUDE.md": text }),
    );
    await project.run("import", home?.path("CLAUDE.md"));
    await project.run("import", "--retire", other?.path("CLAUDE.md"));
    await project.run("import", "--retire");
    expect((await memoriesOf(project)).map((memory) => memory.private).sort()).toEqual([false, true, true]);
    expect(project.filesHolding("transaction", ".holdfast/journal")).toEqual([]);
    expect((await project.run("import", home?.path("CLAUDE.md"))).changes).toEqual([]);
  });

  test("is not shared through a link, nor as the rewording of a shared rule", async () => {
    const project = Project.inGit({ ".gitignore": "notes/\n", "AGENTS.md": RULE, "notes/keep": "" });
    await project.run("import");
    renameSync(project.path("AGENTS.md"), project.path("notes/p.md"));
    project.write({ "notes/p.md": RULE.replace("a transaction", "a hidden transaction") });
    symlinkSync("notes/p.md", project.path("AGENTS.md"));
    expect(await project.run("import")).toMatchObject({
      imported: 0,
      skipped: [{ path: "AGENTS.md", reason: expect.stringMatching(/not shared/) }],
    });
    expect((await project.run("import", "AGENTS.md")).imported).toBe(1);
    expect(project.filesHolding("hidden", ".holdfast/journal")).toEqual([]);
  });
});

describe("under another heading or in another file", () => {
  async function imported() {
    const project = Project.inGit({ "AGENTS.md": `# Data\n${RULE}` });
    await project.run("import");
    return { project, id: (await memoriesOf(project))[0].id };
  }

  test.each([[["forget", "--yes"]], [["deprecate"]]])("a rule does not return after %j", async (command) => {
    const { project, id } = await imported();
    await project.run(...command, id);
    await project.write({ "AGENTS.md": `# Storage\n## Queries\n${RULE}` }).run("import");
    await project.write({ "AGENTS.md": "", "CLAUDE.md": `# Backend\n${RULE}` }).run("import");
    expect(await project.listed()).toEqual([]);
  });

  test("a rule keeps what a person gave it, however often it moves", async () => {
    const { project, id } = await imported();
    await project.run("promote", id);
    await project.run("update", id, "--confidence", "0.95", "--type", "gotcha", "--anchor", "db/");
    for (const title of ["Storage", "Storage", "Backend"])
      await project.write({ "AGENTS.md": `# ${title}\n${RULE}` }).run("import");
    expect(await memoriesOf(project)).toMatchObject([
      {
        content: expect.stringMatching(/^Backend/),
        status: "stable",
        confidence: 0.95,
        type: "gotcha",
        anchors: [{ path: "db/" }],
      },
    ]);
  });
});

test("a rule that loads on request keeps its condition, and is not exported as always on", async () => {
  const project = new Project().write({
    ".cursor/rules/a.mdc": `---\ndescription: Use only when migrating.\nalwaysApply: false\n---\n# Data\n${RULE}`,
  });
  await project.run("import");
  expect(await project.listed()).toEqual(["Use only when migrating › Data:\nAlways wrap calls in a transaction."]);
  expect(await exported(project, "claude")).toBe("");
  await project.run("update", (await memoriesOf(project))[0].id, "--anchor", "db/");
  expect(await exported(project, "claude")).toContain("transaction");
});

test("an export leaves out what its agent reads from the source, and what is only proposed", async () => {
  const project = new Project().write({
    "AGENTS.md": RULE,
    "docs/adr/1-a.md": "# Use Kafka\n## Status\nProposed\n## Decision\nWe will use Kafka.",
  });
  await project.run("import");
  for (const format of ["cursor", "copilot"]) expect(await exported(project, format)).toBe("");
  project.write({ "CLAUDE.md": "" });
  for (const format of ["claude", "markdown"]) {
    const text = await exported(project, format);
    expect([text.includes("transaction"), text.includes("Kafka")]).toEqual([true, false]);
  }
});

test("a file is not passed over for its name alone, or without a word", async () => {
  const project = Project.inGit({
    ".cursor/rules/index.mdc": "- Never commit to main.\n",
    "docs/adr/0024-email-template.md": "# Email template\n## Status\nAccepted\n## Decision\nWe will use MJML.",
    "docs/adr/0025-short-template.md": "# Title\n## Status\nAccepted\n## Decision\nDescribe the decision.",
    "packages/vendor/AGENTS.md": RULE,
    "docs/api/agents.md": RULE,
  });
  const { imported, skipped } = await project.run("import");
  expect([imported, skipped.map(({ path }) => path).sort()]).toEqual([
    2,
    ["docs/adr/0025-short-template.md", "docs/api/agents.md", "packages/vendor/AGENTS.md"],
  ]);
  await project.run("import", "packages/vendor/AGENTS.md");
  expect((await memoriesOf(project))[0].anchors).toMatchObject([{ path: "packages/vendor/" }]);
});

test("a trailing comma in a JSON array is accepted", async () => {
  const project = new Project().write({ "a.json": '[\n  { "type": "gotcha", "content": "One,]" },\n]\n' });
  await project.run("import", "a.json");
  expect(await project.listed()).toEqual(["One,]"]);
});
