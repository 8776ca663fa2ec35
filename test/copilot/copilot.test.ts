// What reaches the model from the real Copilot Chat. Its "Copilot" harness needs a sign-in, and is not run.
import { existsSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../scripts/editor/leftovers";
import { tourWorkspace } from "../../scripts/editor/sample-workspace";
import { focusedRow, movePointerAway, openPalette, runCommand } from "../../scripts/editor/workbench";
import manifest from "../../package.json";
import { pictureOnFailure, screenshot } from "../editor/stories/support/window";
import { Project } from "../unit/support/project";
import { openChat } from "./chat";

const CRITICAL = "Pelicans guard releases.";
const ORDERS = "Orders retry twice, since the gateway drops the first call.";
const GUARD = "Go through the repository, so that each query is logged.";
const UNGUARDED = "Logging must go through the logger, which adds the request id.";
const SOURCE = "export const retries = 1;\n";
const NOTEBOOK = JSON.stringify({
  ...{ nbformat: 4, nbformat_minor: 5, metadata: { language_info: { name: "python" } } },
  cells: [{ cell_type: "code", id: "one", metadata: {}, source: ["a = 1"], outputs: [], execution_count: null }],
});
const times = (body, text) => body.split(text).length - 1;
const resultsIn = (body) =>
  JSON.parse(body).messages.flatMap(({ role, content }) => (role === "tool" ? JSON.stringify(content) : []));

/** One window for the tests of a `describe`. */
function useChat(agent, settings?) {
  const it = { project: new Project(temporaryFolder()), chat: undefined, ids: [] };
  beforeAll(async () => {
    const { project } = it;
    project.write({ "api/orders.ts": SOURCE, "api/plot.ipynb": NOTEBOOK, "lint.sh": "echo Linted\n" });
    project.git("init", "-q", "-b", "main");
    project.identify("Ada");
    for (const [text, ...options] of [
      [ORDERS, "--anchor", "api/orders.ts"],
      [UNGUARDED, "--type", "constraint"],
      [CRITICAL, "--priority", "critical"],
      [GUARD, "--anchor", "api/", "--forbid", "db.query($$$)"],
      ["Herons make the markers.", "--forbid-command", "touch *.marker"],
      ["Lint first.", "--anchor", "api/", "--require-command", "sh lint.sh"],
    ])
      it.ids.push((await project.add(text, ...options)).id);
    it.chat = await openChat(project, agent, settings);
  });
  beforeEach(() => pictureOnFailure(it.chat.page));
  afterAll(() => it.chat?.close());
  return it;
}

function hookTests(it) {
  test("a file's memories are in the very next request after a read, once", async () => {
    const bodies = await it.chat.play([{ read: "api/orders.ts" }, { read: "api/orders.ts" }, { read: "lint.sh" }]);
    expect(bodies.map((body) => [times(body, CRITICAL), times(body, ORDERS)])).toEqual([
      [1, 0],
      ...Array(3).fill([1, 1]),
    ]);
  });

  test("a subagent's read leaves the main agent its own", async () => {
    const bodies = await it.chat.play([{ subagent: [{ read: "api/orders.ts" }] }, { read: "api/orders.ts" }]);
    expect([bodies.ofSubagent, bodies].map((some) => some.map((body) => times(body, ORDERS)))).toEqual([
      [0, 1],
      [0, 0, 1],
    ]);
  });

  test("each edit tool is denied a violation", async () => {
    const { project, chat } = it;
    const [filePath, explanation] = [project.path("api/orders.ts"), "Query"];
    const replacement = { filePath, oldString: "1;", newString: "db.query(1);" };
    const calls = {
      create_file: { filePath: project.path("api/new.ts"), content: "db.query(1);\n" },
      replace_string_in_file: replacement,
      multi_replace_string_in_file: { explanation, replacements: [replacement] },
      insert_edit_into_file: { explanation, filePath, code: "// ...existing code...\ndb.query(1);" },
      apply_patch: {
        explanation,
        input: `*** Begin Patch\n*** Update File: ${filePath}\n@@\n+db.query(1);\n*** End Patch`,
      },
      edit_notebook_file: {
        ...{ filePath: project.path("api/plot.ipynb"), cellId: "one", language: "python" },
        ...{ editType: "insert", newCode: "db.query(1)" },
      },
    };
    const bodies = await chat.play(Object.entries(calls).map(([tool, input]) => ({ tool, input })));
    const denial = expect.stringMatching(/Holdfast denied this edit.*Go through the repository/);
    expect(resultsIn(bodies.at(-1))).toEqual(Object.keys(calls).map(() => denial));
    expect(project.git("status", "--short")).toBe("");
    await screenshot(chat.page, "copilot-denials");
  });

  test("a stop is sent back once for a violation written in the terminal", async () => {
    const steps = [{ shell: "echo 'db.query(1);' > api/new.ts" }, { say: "Finished." }, { shell: "rm api/new.ts" }];
    const bodies = await it.chat.play(steps);
    expect(bodies.map((body) => body.includes("your changes break a guard"))).toEqual([false, false, true, true]);
  });
}

describe("with VS Code's own hooks", () => {
  const it = useChat("vscode");
  hookTests(it);

  test("a forbidden command never runs, and a commit waits for the required one", async () => {
    const { project, chat } = it;
    const lastResult = async (...commands) =>
      resultsIn((await chat.play(commands.map((shell) => ({ shell })))).at(-1)).at(-1);
    expect(await lastResult("touch a.marker")).toMatch(/Holdfast denied this command.*Herons make the markers/);
    expect(existsSync(project.path("a.marker"))).toBe(false);
    expect(await lastResult("echo '// Twice' >> api/orders.ts", "git commit -qam Retry")).toContain("Run: sh lint.sh");
    // Copilot does not wait for the hook after a tool, and a scripted model leaves it no time. So the commit is in another chat.
    await lastResult("sh lint.sh");
    await lastResult("git commit -qam Retry");
    expect(project.git("log", "-1", "--format=%s").trim()).toBe("Retry");
  });

  test("@holdfast gives the model the memories that answer a question", async () => {
    const { withoutTools } = await it.chat.play([], "@holdfast Why do orders retry?");
    expect(withoutTools.filter((body) => body.includes(ORDERS))).toHaveLength(1);
  });

  test("the model is offered the skills, and each tool answers it", async () => {
    const [orders, unguarded] = it.ids;
    const calls = {
      get_context: [{ files: [it.project.path("api/orders.ts")] }, ORDERS],
      search_memories: [{ query: "gateway" }, ORDERS],
      explain_memory: [{ id: orders }, "Ada"],
      store_memory: [{ type: "gotcha", content: "Herons migrate in spring." }, "approv"],
      update_memory: [{ id: orders, tags: ["orders"] }, "approv"],
      supersede_memory: [{ oldId: orders, content: "Orders retry three times." }, "approv"],
      draft_guard: [{}, unguarded.slice(0, 8)],
      update_task: [{ action: "create", title: "Count the herons" }, "Recorded on task"],
      get_task: [{ list: true }, "Count the herons"],
      save_checkpoint: [{ goal: "Ring the pelicans", progress: "Half are done." }, "heckpoint"],
      resume_thread: [{}, "Half are done."],
    };
    const names = Object.keys(calls).map((name) => `holdfast_${name}`);
    expect(names.toSorted()).toEqual(manifest.contributes.languageModelTools.map(({ name }) => name).sort());
    const bodies = await it.chat.play(Object.values(calls).map(([input], place) => ({ mcp: names[place], input })));
    expect(resultsIn(bodies.at(-1))).toEqual(Object.values(calls).map(([, text]) => expect.stringContaining(text)));
    for (const { path } of manifest.contributes.chatSkills) expect(bodies[0]).toContain(path.slice(1));
  });

  test("/guards has the model draft one, which then waits for a person", async () => {
    const draft = { id: it.ids[1], forbid: ["console.log($$$)"], bad: "console.log(1);", good: "logger.info(1);" };
    const steps = [{}, { ...draft, path: "api/a.ts", propose: true }].map((input) => ({
      mcp: "holdfast_draft_guard",
      input,
    }));
    const bodies = await it.chat.play(steps, "@holdfast /guards");
    expect(resultsIn(bodies[1])[0]).toContain(UNGUARDED);
    await expect.poll(() => it.chat.panel.innerText()).toMatch(/1.suggestion.waits/);
    expect((await it.project.run("suggest")).suggestions).toMatchObject([{ memoryId: it.ids[1] }]);
    await screenshot(it.chat.page, "copilot-guards");
  });

  test("doctor knows every tool that was called", async () => {
    expect((await it.project.run("doctor")).problems).toEqual([]);
  });
});

describe("with Claude Code's hooks", () => hookTests(useChat("claude-code", { "chat.useClaudeHooks": true })));

test("a rule of the sample's AGENTS.md denies an edit once its suggested guard is approved", async () => {
  const project = new Project(tourWorkspace());
  await project.run("import");
  await project.run("suggest", "--yes");
  const chat = await openChat(project, "vscode", { "chat.viewSessions.enabled": false });
  onTestFinished(chat.close);
  await runCommand(chat.page, "View: Close Primary Side Bar");
  await openPalette(chat.page, "AGENTS.md");
  await focusedRow(chat.page).getByText("AGENTS.md").click();
  const content = "export function refund(order) {\n  console.log(order);\n}\n";
  const bodies = await chat.play(
    [
      { read: "src/api/orders.ts" },
      { write: "src/api/refunds.ts", content },
      { say: "I will use the logger instead." },
    ],
    "Add a refund handler that logs the order.",
  );
  expect(resultsIn(bodies.at(-1))[1]).toMatch(/denied this edit.*Never use `console.log`/);
  const { page, panel } = chat;
  await page.mouse.move((await panel.boundingBox()).x - 3, 400);
  await page.mouse.down();
  await page.mouse.move(600, 400, { steps: 5 });
  await page.mouse.up();
  await panel
    .getByRole("button", { name: /^Dismiss/ })
    .first()
    .click();
  await panel.locator("summary").click();
  await panel.getByRole("button", { name: /^Finished with/ }).click();
  await panel.getByRole("button", { name: "Blocked by Pre-Tool Use hook" }).click();
  await panel.getByText("It forbids console.log").first().waitFor();
  await movePointerAway(page);
  await screenshot(chat.page, "denial");
});
