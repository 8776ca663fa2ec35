import { describe, expect, test } from "vitest";
import { claudeIn } from "../support/hooks";
import { API, API_FILE, RULES, shop, slim, STORAGE, STORAGE_FILE, STYLE } from "../support/slim";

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
