import { existsSync, readFileSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claudeIn } from "../support/hooks";
import { Project } from "../support/project";
import {
  all,
  API,
  API_FILE,
  CODE,
  essentials,
  RULES,
  ruleWith,
  shop,
  slim,
  STORAGE,
  STORAGE_FILE,
  STYLE,
} from "../support/slim";

test("the text moves unchanged but for its links, and every memory stays as it was", async () => {
  const project = await shop();
  const { id } = await ruleWith(project, "db.query");
  await project.run("update", id, "--forbid-text", "db\\.query", "--tag", "audit");
  await project.run("module", "add", "api");
  await project.run("module", "pin", "api", id);
  const [base, before] = [project.commit(), await essentials(project)];

  const { files, tokensBefore, tokensAfter } = await slim(project);
  expect([files, tokensAfter < tokensBefore]).toEqual([["CLAUDE.md", API_FILE, STORAGE_FILE], true]);
  expect(project.read(STORAGE_FILE)).toContain(STORAGE);
  expect(project.read(API_FILE)).toContain(API.replace("(docs/", "(../docs/").replace("(#", "(../CLAUDE.md#"));
  expect(project.read("CLAUDE.md")).toContain(
    `## Storage\n\nBefore you work on \`src/db/\`, read [these rules](${STORAGE_FILE}).\n\n## Style`,
  );
  expect(await essentials(project)).toEqual(before);
  expect((await project.get(id)).ruleFile).toEqual({ path: API_FILE, line: 13, followed: true });
  expect(project.read(API_FILE).split("\n")[12]).toContain("db.query");
  expect((await project.run("review")).items.filter(({ kind }) => kind !== "proposal")).toEqual([]);
  const nothing = { violations: [], guardChanges: [], changes: [], sources: [] };
  expect(await project.run("check", "--since", base)).toMatchObject(nothing);
  expect(await claudeIn(project).write("src/ui/new.ts", "db.query(1);")).toContain("denied");
  expect(await project.run("import")).toMatchObject({ imported: 0, changes: [] });
  project.commit();
  expect((await all(project.clone())).map((memory) => memory.id)).toEqual(before.map((memory) => memory.id));
});

describe("undoing", () => {
  test.each([
    ["LF", RULES],
    ["CRLF and a byte order mark", `\uFEFF${RULES.replaceAll("\n", "\r\n")}`],
    ["mixed line ends", RULES.replace(STORAGE, STORAGE.replaceAll("\n", "\r\n"))],
    ["a moved section last, with no line end", `${RULES.replace(STORAGE, "")}\n${STORAGE.trimEnd()}`],
    [
      "front matter and underlined headings",
      `---\ntitle: Shop\n---\n${RULES.replace("## Storage", "Storage\n-------")}`,
    ],
  ])("restores a file with %s byte for byte, and each step can be run twice", async (_, rules) => {
    const project = await shop(rules);
    const before = await essentials(project);
    expect([(await slim(project)).files.length, (await slim(project)).files]).toEqual([3, []]);
    expect(await essentials(project)).toEqual(before);
    project.commit();
    expect([(await slim(project, "--undo")).files.length, (await slim(project, "--undo")).files]).toEqual([3, []]);
    expect(readFileSync(project.path("CLAUDE.md"))).toEqual(Buffer.from(rules));
    expect([existsSync(project.path("agent-rules")), await essentials(project)]).toEqual([false, before]);
    expect((await project.run("check")).sources).toEqual([]);
  });

  test("puts back the present text, whose edits have applied meanwhile", async () => {
    const project = await shop();
    await slim(project);
    const { id } = await ruleWith(project, "ten connections");
    await project.run("update", id, "--tag", "pool");
    const base = project.commit();
    const edit = (text) => text.replace("ten connections", "twenty connections");
    const link = "- Read [the API's rules](the-api-src-api.instructions.md) before you add a table.\n";
    project.write({ [STORAGE_FILE]: (edit(project.read(STORAGE_FILE)) + link).replaceAll("\n", "\r\n") });
    project.write({
      "CLAUDE.md": project.read("CLAUDE.md").replace("# Shop", "# Shop\n\nSell only what is in stock."),
    });
    expect(await ruleWith(project, "twenty connections")).toMatchObject({ tags: ["pool"] });
    expect((await project.run("check", "--since", base)).changes.map(({ action }) => action).sort()).toEqual([
      "added",
      "added",
      "reworded",
    ]);
    await slim(project, "--undo");
    expect(project.read("CLAUDE.md")).toContain(`in stock.\n\n## Workflow`);
    expect(project.read("CLAUDE.md")).toContain(edit(STORAGE) + link.replace("(the", "(agent-rules/the"));
  });

  test("is exact for any mix of sections", async () => {
    const project = await shop();
    const pieces = [
      API,
      STORAGE,
      STYLE,
      "\n",
      "  \n",
      "# Part\n",
      "### Deep\n",
      "[a](./a.md) ![b](../b.png) <img src='c.png'>\n",
      "[c](CLAUDE.md#x)\n",
      "~~~\n",
      "<!-- Note -->\n",
    ];
    let moved = 0;
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...pieces), { minLength: 3, maxLength: 7 }),
      async (some) => {
        project.write({ "CLAUDE.md": some.join("") });
        moved += (await slim(project)).files.length;
        await slim(project, "--undo");
        expect([project.read("CLAUDE.md"), project.files("agent-rules")]).toEqual([some.join(""), []]);
      },
    );
    await fc.assert(property, { seed: 35, numRuns: 15 });
    expect(moved).toBeGreaterThan(5);
  });
});

test.each([
  ["links to", (project) => symlinkSync("AGENTS.md", project.path("CLAUDE.md"))],
  ["imports", (project) => project.write({ "CLAUDE.md": "@AGENTS.md\n" })],
])("a CLAUDE.md that %s AGENTS.md stands for it, imported or not", async (_, make) => {
  const project = Project.inGit({ ...CODE, "AGENTS.md": RULES });
  make(project);
  project.commit();
  expect((await slim(project, "CLAUDE.md")).files[0]).toBe("AGENTS.md");
  expect(await claudeIn(project).read("src/db/pool.ts")).toContain("ten connections");
  await slim(project, "CLAUDE.md", "--undo");
  expect(project.git("status", "--short", "--untracked-files=no")).toBe("");
});

test("a file that is linked from another folder keeps its rules under each name", async () => {
  const project = Project.inGit({ ...CODE, ".agents/AGENTS.md": RULES });
  symlinkSync(".agents/AGENTS.md", project.path("AGENTS.md"));
  symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
  await project.run("import");
  const before = await essentials(project);
  await slim(project);
  expect(project.read("CLAUDE.md")).toContain(`(/.agents/${STORAGE_FILE})`);
  expect([await essentials(project), (await project.run("check")).sources]).toEqual([before, []]);
  expect((await claudeIn(project).read("src/db/pool.ts")).split("ten connections")).toHaveLength(2);
  await slim(project, "--undo");
  expect([project.read("CLAUDE.md"), await essentials(project)]).toEqual([RULES, before]);
});

test("what would lose or leak text is refused, and leaves every file as it was", async () => {
  const project = await shop();
  project.write({ "CLAUDE.local.md": RULES, "GEMINI.md": Buffer.from(`\uFEFF${RULES}`, "utf16le") });
  expect(await project.refusal("slim", "CLAUDE.local.md", "--yes")).toContain("private");
  expect(await project.refusal("slim", "GEMINI.md", "--yes")).toContain("UTF-8");
  project.write({ ".gitignore": "storage.*\n" });
  expect(await project.refusal("slim", "CLAUDE.md", "--yes")).toContain(`Git ignores ${STORAGE_FILE}`);
  expect([project.read("CLAUDE.md"), existsSync(project.path("agent-rules"))]).toEqual([RULES, false]);
});

test("after a crash before the rule file was replaced, no rule is doubled, and the next run finishes", async () => {
  const project = await shop();
  const before = await project.listed();
  const { files } = await slim(project);
  project.write({ "CLAUDE.md": RULES });
  expect(await project.listed()).toEqual(before);
  expect([(await slim(project)).files, await project.listed()]).toEqual([files, before]);
});
