import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claudeIn } from "../support/hooks";
import { Project } from "../support/project";

const API = `## The API (\`src/api/\`)

- Handlers return a problem document, as [the guide](docs/errors.md "Errors") and [our style](#style) say.
- Never call \`db.query\` in a handler, since the repository logs each query for the auditors.

\`\`\`md
[An example](left/alone.md)
\`\`\`
`;
const STORAGE = `## Storage

- \`openPool\` in \`src/db/pool.ts\` holds ten connections, which is all that the provider's plan allows us.
- \`runMigration\` must run inside a transaction, since a half-made table stops the next start of the server.
`;
const STYLE = "## Style\n\n- Prefer short functions, with names that say what they do for the caller.\n";
const RULES = `# Shop\n\n## Workflow\n\n- Never push without permission.\n\n${API}\n${STORAGE}\n${STYLE}`;
const [API_FILE, STORAGE_FILE] = ["the-api-src-api", "storage"].map((name) => `agent-rules/${name}.instructions.md`);
const CODE = {
  "docs/errors.md": "# Errors\n",
  "src/api/orders.ts": "export function listOrders() {}\n",
  "src/api/users.ts": "export function listUsers() {}\n",
  "src/db/pool.ts": "export function openPool() {}\n",
  "src/db/migrate.ts": "export function runMigration() {}\n",
  "src/ui/cart.ts": "export function showCart() {}\n",
  "src/ui/list.ts": "export function showList() {}\n",
};

async function shop(rules: string | Buffer = RULES, name = "CLAUDE.md") {
  const project = Project.inGit({ ...CODE, [name]: rules });
  await project.run("import");
  project.commit();
  return project;
}

const all = async (project) => (await project.run("list", "--limit", "1000")).memories;
const ruleWith = async (project, words) => (await all(project)).find(({ content }) => content.includes(words));
const essentials = async (project) => (await all(project)).map((memory) => ({ ...memory, ruleFile: undefined }));
const slim = (project, ...options) => project.run("slim", "--yes", ...options);

test("the plan says what moves, where to and why, and nothing is written without a yes", async () => {
  const project = await shop();
  const { out } = await project.raw("slim");
  expect(out).toMatch(/stays .* Workflow {2}\(it is about workflow or commands\)/);
  expect(out).toMatch(/moves .* The API.*\n +for src\/api\/, as its heading names it\n +to agent-rules/);
  expect(out).toMatch(/moves .* Storage\n +for src\/db\/, as it names openPool/);
  expect(out).toMatch(/stays .* Style {2}\(it names no code\)[^]*from \d+ to \d+ tokens[^]*Nothing was changed/);
  expect((await project.raw("slim", "--dry-run")).out).toContain(`+++ ${STORAGE_FILE}`);
  expect(project.git("status", "--short")).toBe("");
});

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

test("an agent is handed a short section whole, once, and only for its code", async () => {
  const project = await shop();
  await slim(project);
  const agent = claudeIn(project);
  await agent.start();
  expect(await agent.read("src/ui/cart.ts")).toBe("");
  const told = await agent.read("src/api/orders.ts");
  expect(told).toMatch(/the guide\]\(docs\/errors.md[^]*auditors[^]*An example/);
  expect([told.split("auditors").length, told.includes("ten connections")]).toEqual([2, false]);
  await project.add("Pelicans nest here.", "--anchor", "src/ui/");
  expect(await agent.read("src/api/users.ts")).toBe("");
  const { tokens, tokensSaved } = await project.run("report");
  expect([tokens > 0, tokensSaved]).toEqual([true, Math.round((RULES.length - project.read("CLAUDE.md").length) / 4)]);
});

test("of a long section it gets the best rules and the path, and never a rule that a person retired", async () => {
  const filler = Array.from(
    { length: 60 },
    (_, n) => `- Route number ${n} must answer within ${n + 1} seconds, whatever the load on it is.\n`,
  );
  const project = await shop(
    RULES.replace("\n```md", `${filler.join("")}- \`listUsers\` must hide deleted accounts.\n\n\`\`\`md`),
  );
  await slim(project);
  await project.run("deprecate", (await ruleWith(project, "ten connections")).id);
  const agent = claudeIn(project);
  await agent.start();
  const told = await agent.read("src/api/users.ts");
  expect(told).toMatch(new RegExp(`Read ${API_FILE} for all[^]*deleted accounts`));
  expect(told.length).toBeLessThan(5000);
  const storage = await agent.read("src/db/pool.ts");
  expect([storage.includes("inside a transaction"), storage.includes("ten connections")]).toEqual([true, false]);
});

test.each([
  ["a prohibition on what an agent does", "- Do not deploy on Fridays."],
  ["a rule for all code", "- Use tabs everywhere."],
  ["a critical rule", "- CRITICAL: keep the pool small."],
  ["an import", "@docs/errors.md"],
  ["a link that is defined elsewhere", "- See [the plan][plan]."],
  ["mostly commands", `\`\`\`sh\n${"npm run migrate -- --step 1\n".repeat(8)}\`\`\``],
])("a section with %s stays", async (_, line) => {
  const project = await shop(`${RULES.replace(API, `${API}\n${line}\n`)}\n[plan]: docs/errors.md\n`);
  expect((await slim(project)).files).toEqual(["CLAUDE.md", STORAGE_FILE]);
});

test("a person can keep a section, and move another with a scope", async () => {
  const project = await shop();
  expect(await project.refusal("slim", "--move", "style")).toContain("needs a scope");
  expect(await project.refusal("slim", "--move", "4=*.vue")).toContain("no file is in");
  expect(await project.refusal("slim", "--keep", "9")).toContain("not in the plan");
  const { sections } = await slim(project, "--keep", "Storage", "--keep", "2", "--move", "4=./src/ui, *.css");
  expect(sections.filter(({ moves }) => moves)).toMatchObject([{ title: "Style", scope: ["src/ui/", "*.css"] }]);
  expect(await claudeIn(project).read("src/ui/cart.ts")).toContain("short functions");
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

test("a moved file that is missing retires nothing, and a scope without files is a problem", async () => {
  const project = await shop();
  await slim(project);
  const before = await project.listed();
  rmSync(project.path(STORAGE_FILE));
  expect(await project.listed()).toEqual(before);
  expect(JSON.stringify((await project.run("check")).sources)).toContain(`points to ${STORAGE_FILE}`);
  expect(await project.refusal("slim", "--undo", "--yes")).toContain("missing");
  rmSync(project.path("src/api"), { recursive: true });
  expect((await project.run("doctor")).problems).toMatchObject([{ kind: "scope", path: API_FILE }]);
});

test("forget takes a rule out of its moved file", async () => {
  const project = await shop();
  await slim(project);
  await project.run("forget", "--yes", (await ruleWith(project, "ten connections")).id);
  expect(project.filesHolding("ten connections", "agent-rules")).toEqual([]);
  expect(await claudeIn(project).read("src/db/pool.ts")).toContain("inside a transaction");
});

test("doctor says what each agent loads, and what slimming would save", async () => {
  const project = await shop();
  project.write({ "GEMINI.md": STYLE });
  const { tokensBefore, tokensAfter } = await project.run("slim", "--dry-run");
  const { out } = await project.raw("doctor");
  expect(out).toContain(
    `Claude Code, Copilot CLI and VS Code load ${tokensBefore} tokens in every conversation: CLAUDE.md.`,
  );
  expect(out).toMatch(/Gemini CLI loads \d+ tokens in every conversation: GEMINI.md/);
  expect(out).toContain(`Slimming CLAUDE.md would save ${tokensBefore - tokensAfter} tokens.`);
});

test("a whole group of Review is settled at once, by the words of a choice", async () => {
  const project = await shop();
  const before = await project.listed();
  project.write({ "CLAUDE.md": `# Shop\n\n${STYLE}` });
  expect(await project.refusal("review", "settle-all", "rule files", "burn")).toContain('"Let it go", "Keep it"');
  expect((await project.run("review", "settle-all", "rule files", "keep")).settled).toHaveLength(before.length - 1);
  expect([await project.listed(), (await project.run("review")).items.filter(({ kind }) => kind === "source")]).toEqual(
    [before, []],
  );
});

describe("what holds for other code stays", () => {
  const TESTS =
    "- Each file under `test/` starts its own database, which takes a second and must not be shared at all.\n".repeat(
      2,
    );
  test.each([
    [
      "a table of commands",
      `## Tests\n\n| Command | What it does |\n| - | - |\n${"| `npm test` | Runs the unit tests of the shop |\n".repeat(5)}`,
    ],
    [
      "an order to run the tests",
      `## Testing\n\n${TESTS}- Always run \`npm test\` before you say that a task is done.\n`,
    ],
    [
      "a ban that names its replacement",
      "## Output\n\n- Never use `console.log`; call `showCart` from `src/ui/cart.ts` instead, so that the text is translated.\n- `showList` in `src/ui/list.ts` pages by fifty rows, which is what the smallest screen can scroll through.\n",
    ],
    ["a map of the project", STORAGE.replace("Storage", "Project structure")],
    ["half of an HTML element", `${STORAGE.replace("Storage", "Pool")}\n<details>\n\n## More\n\n</details>\n`],
    [
      "text that a tool writes",
      `<!-- BEGIN:generated -->\n${STORAGE.replace("Storage", "Pool")}\n## More\n<!-- END:generated -->\n`,
    ],
  ])("%s", async (_, section) => {
    const project = await shop(`${RULES}\n${section}`);
    project.write({ "test/a.test.ts": "" });
    expect((await slim(project)).files).toEqual(["CLAUDE.md", API_FILE, STORAGE_FILE]);
  });

  test("a footer after a horizontal rule, and a file in another language", async () => {
    const project = await shop(`# Shop\n\n${STYLE}\n${STORAGE}\n---\n\nAlways answer in French.\n`);
    await slim(project);
    expect(project.read("CLAUDE.md")).toContain(".md).\n\n---\n\nAlways answer in French.\n");
    project.write({
      "AGENTS.md": `## \`src/db/\`\n\n${"- Niemals ohne Erlaubnis pushen, auch wenn alle Prüfungen bestanden sind.\n".repeat(4)}`,
    });
    expect((await project.run("slim", "AGENTS.md")).sections).toMatchObject([
      { moves: false, reason: expect.stringContaining("English") },
    ]);
  });
});

describe("after slimming", () => {
  const change = (project, path, from, to) => project.write({ [path]: project.read(path).replace(from, to) });
  const POINTER = /Before you work on `src\/db.*/;

  test.each([
    ["wrapped", (line) => line.replace("read ", "read\n").replace("you ", "you\n"), ""],
    ["added to", (line) => `Never log card numbers. ${line}`, "\nNever log card numbers.\n"],
    [
      "reworded",
      () => `For tables, always see [the notes](${STORAGE_FILE}) first.`,
      "\nFor tables, always see the notes first.\n",
    ],
  ])("a pointer that is %s still counts, and no word is lost", async (_, edit, added) => {
    const project = await shop();
    const before = (await all(project)).map(({ id }) => id);
    await slim(project);
    change(project, "CLAUDE.md", POINTER, edit);
    const after = (await all(project)).map(({ id }) => id);
    expect([before.filter((id) => !after.includes(id)), after.length - before.length]).toEqual([[], added ? 1 : 0]);
    await slim(project, "--undo");
    expect(project.read("CLAUDE.md")).toBe(RULES.replace(STORAGE, STORAGE + added));
  });

  test("code is not taken for a link, and a comment is not told", async () => {
    const code = '\nDispatch so:\n\n    handlers[name](request)\n    <script src="app.js">\n\n<!-- Use XML. -->\n';
    const project = await shop(RULES.replace(API, API + code));
    await slim(project);
    expect(project.read(API_FILE)).toContain(code);
    const told = await claudeIn(project).read("src/api/orders.ts");
    expect([told.includes("[name](request)"), told.includes("XML")]).toEqual([true, false]);
  });

  test("a correction is told in place of the old wording, and a twin's section once", async () => {
    const project = await shop();
    project.write({ "AGENTS.md": RULES });
    await slim(project, "CLAUDE.md");
    await slim(project, "AGENTS.md");
    expect((await claudeIn(project).read("src/api/orders.ts")).split("auditors")).toHaveLength(2);

    const other = await shop();
    await other.run("update", (await ruleWith(other, "transaction")).id, "--content", "Lock each table first.");
    await slim(other);
    const told = await claudeIn(other).read("src/db/pool.ts");
    expect([/changed or retired[^]*Lock each table/.test(told), told.includes("transaction")]).toEqual([true, false]);
  });

  test("a renamed folder still gets its section, and Review corrects the heading", async () => {
    const project = await shop();
    await slim(project);
    project.commit();
    project.git("mv", "src/api", "src/http");
    project.commit();
    expect(await claudeIn(project).read("src/http/orders.ts")).toContain("auditors");
    await project.run("review", "settle-all", "code", "use");
    expect(project.read("CLAUDE.md")).toContain("## The API (`src/http/`)");
  });

  test("a renamed rule file keeps its links to its own headings", async () => {
    const project = await shop();
    await slim(project);
    project.commit();
    project.git("mv", "CLAUDE.md", "AGENTS.md");
    await project.run("import");
    await slim(project, "--undo");
    expect(project.read("AGENTS.md")).toBe(RULES);
  });

  test("a pointer that was imported as a rule, as by version 0.1, goes without a word in Review", async () => {
    const project = await shop(`${STYLE}\nBefore you work on \`src/db/\`, read [these rules](db.instructions.md).\n`);
    expect(await project.listed()).toHaveLength(2);
    project.write({ "CLAUDE.md": STYLE });
    expect([(await project.listed()).length, (await project.run("review")).items]).toEqual([1, []]);
  });

  test("a commit without the moved files fails the check", async () => {
    const project = await shop();
    await slim(project);
    project.git("add", "CLAUDE.md", ".holdfast");
    expect(await project.raw("check", "--staged")).toMatchObject({ status: 1, out: expect.stringContaining(API_FILE) });
    change(project, STORAGE_FILE, /^---[^]*?---/, "");
    expect(await project.refusal("slim", "--undo", "--yes")).toContain("lost its front matter");
  });
});
