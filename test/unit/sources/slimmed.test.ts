import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeIn } from "../support/hooks";
import { all, API, API_FILE, RULES, ruleWith, shop, slim, STORAGE, STORAGE_FILE, STYLE } from "../support/slim";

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
