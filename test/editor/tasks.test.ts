import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect } from "../unit/support/agent";
import { browserEditorUnavailable, chatTest, launchEditor, sampleWorkspace } from "./harness";
import {
  appendInTab,
  cli,
  openRow,
  pane,
  pressInRow,
  quickInput,
  row,
  showViews,
  soon,
  statusBar,
  textOf,
} from "./screen";

describe.skipIf(browserEditorUnavailable())("tasks", () => {
  let editor, folder;
  const tasks = () => textOf(pane(editor, "Tasks"));
  const review = () => textOf(pane(editor, "Review"));
  const page = () => textOf(editor.webview().locator("main"));
  const bar = () => textOf(statusBar(editor));
  const press = (name) => editor.webview().getByRole("link", { name, exact: true }).click();
  const act = (view, text, name) => pressInRow(editor, view, text, name);
  const run = async (command, ...answers) => {
    await editor.runCommand(`Holdfast: ${command}`);
    for (const answer of answers) await editor.answer(answer);
  };

  beforeAll(async () => {
    folder = sampleWorkspace();
    editor = await launchEditor({ folder, settings: { "editor.minimap.enabled": false } });
    await editor.openFile("src/api/orders.ts");
    await showViews(editor);
    await pane(editor, "All Memories").locator(".pane-header h3").click();
  });
  afterAll(() => editor?.close());

  test("the view appears with the first project, and a first task becomes the current one", async () => {
    expect(await pane(editor, "Tasks").count()).toBe(0);
    await run("Add Project", "Checkout");
    await soon(tasks).toContain("Checkout");
    cli(folder, "project", "update", "Checkout", "--overview", "Orders come first.", "--tech-stack", "Node,Postgres");
    cli(folder, "milestone", "add", "Refunds", "--project", "Checkout", "--target-date", "2031-03-31");
    await soon(tasks).toContain("due 2031-03-31");
    await editor.page.waitForTimeout(1000);
    await act("Tasks", "Refunds", "Add Task…");
    await editor.answer("Refund part of an order");
    await soon(bar).toContain("Refund part of an order: PLAN");
    await run("Edit Task, Milestone or Project", "Refund part", "Files", undefined);
    await soon(() => cli(folder, "task", "show").task.files).toEqual(["src/api/orders.ts"]);
    await run("Add Pattern or Best Practice", "Pattern", "Refund ledger", "Money", "Checkout");
    for (const answer of ["A refund is a new ledger row, never an edit.", undefined, undefined])
      await editor.answer(answer);
    await soon(tasks).toContain("Patterns");
    await row(editor, "Tasks", "Patterns").click();
    await soon(tasks).toMatch(/Money\s*Refund ledger\s*for Checkout/);
  });

  test("an agent plans and builds it, and a person decides at each review", async () => {
    const agent = await connect(folder, { name: "claude-code" });
    const update = (action, text) => agent.call("update_task", { action, text });
    expect((await agent.call("get_task")).text).toMatch(/Refund part[^]*Postgres[^]*ledger row[^]*Insert the order/);
    await update("plan", "Edit the order's total.");
    await update("advance");
    expect(await agent.failure("update_task", { action: "advance" })).toContain("waits for a person");
    await soon(review).toMatch(/Refund part of an order\s*It waits in PLAN_REVIEW/);
    await openRow(editor, "Review", "Refund part", /waits for your review[^]*Edit the order's total/);
    await editor.screenshot("task-review");
    await press("Send back");
    await editor.answer("Never edit a total. Add a ledger row.");
    await soon(bar).toMatch(/order: PLAN\b/);

    expect((await agent.call("get_task")).text).toContain("Never edit a total");
    await update("plan", "1. Add a `refunds` row.\n2. Call the gateway with the row's id.");
    await update("advance");
    await soon(review).toContain("PLAN_REVIEW");
    await editor.page.waitForTimeout(1000);
    await act("Review", "Refund part", "Approve Task");
    await soon(bar).toContain("order: IMPLEMENT");

    await press("Add a note");
    await editor.answer("The gateway's sandbox is slow today.");
    await soon(page).toContain("sandbox is slow");
    await editor.screenshot("task");
    await update("advance");
    await update("advance");
    await soon(page).toContain("waits for your review");
    await press("Approve");
    await soon(bar).toContain("order: COMMIT");
    await press("Advance");
    await soon(bar).not.toContain("Refund part");
    await soon(tasks).toMatch(/Finished\s*1/);
    const { activity } = cli(folder, "task", "show", "Refund part of an order");
    expect(activity.map(({ event }) => event).filter((event) => event !== "memory")).toEqual(
      "create plan advance return plan advance approve note advance advance approve advance".split(" "),
    );
    expect(activity.some(({ draft }) => draft)).toBe(false);
    await editor.runCommand("View: Close All Editors");
  });

  test("the current task's stage switches a module on", async () => {
    await editor.openFile("src/api/orders.ts");
    const { memory } = cli(
      folder,
      "add",
      "Run the contract suite first.",
      "--type",
      "learning",
      "--anchor",
      "README.md",
    );
    cli(folder, "module", "add", "Checks", "--stage", "testing");
    cli(folder, "module", "pin", "Checks", memory.id);
    cli(folder, "task", "add", "Retry webhooks", "--project", "Checkout", "--stage", "implementation");
    await soon(tasks).toContain("Retry webhooks");
    await run("Set Current Task", "Retry webhooks");
    await soon(bar).toContain("Retry webhooks: IMPLEMENT");
    expect(await textOf(pane(editor, "This File"))).not.toContain("Checks");
    await run("Advance Task", "Retry webhooks");
    await soon(() => row(editor, "This File", "Checks").count()).toBe(1);
    cli(folder, "task", "stop");
    await soon(() => row(editor, "This File", "Checks").count()).toBe(0);
    cli(folder, "task", "start", "Retry webhooks");
    await soon(() => row(editor, "This File", "Checks").count()).toBe(1);
  });

  chatTest("/task gives the current task's context", async () => {
    const reply = await editor.chat("@holdfast /task");
    expect(reply).toMatch(/Retry webhooks[^]*VALIDATE[^]*Orders come first[^]*contract suite/);
    await editor.screenshot("task-chat");
    await editor.chat("@holdfast /task What is left to do?");
    expect(JSON.stringify(editor.modelRequests().at(-1))).toMatch(/Retry webhooks[^]*What is left to do/);
  });

  test("a long text is written in a tab", async () => {
    await editor.openFile("src/api/orders.ts");
    await run("Edit Task, Milestone or Project", "Retry webhooks", "Plan");
    await quickInput(editor).getByText("Its plan").waitFor();
    await editor.answer();
    await appendInTab(editor, "Save to record", "Back off.\nThen give up.");
    await editor.page.keyboard.press("ControlOrMeta+S");
    await soon(() => cli(folder, "task", "show").plan?.text).toBe("Back off.\nThen give up.");
  });

  test("an agent's unwanted work is discarded", async () => {
    await (await connect(folder)).call("update_task", { action: "plan", text: "Rewrite it all." });
    // The item changes its width as the draft's tab closes, and a click can then miss it.
    await soon(async () => {
      await statusBar(editor).getByText("Retry webhooks").click();
      await editor.page.waitForTimeout(2000);
      return page();
    }).toContain("Rewrite it all.");
    await press("Discard the agent's work");
    await editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "Discard", exact: true }).click();
    await soon(page).not.toContain("Rewrite it all.");
    expect(await page()).toContain("Then give up.");
  });

  test("deleting a project says what goes with it, and is undone", async () => {
    await run("Delete Task, Milestone or Project", "Checkout");
    const dialog = editor.page.locator(".monaco-dialog-box");
    await soon(() => textOf(dialog)).toContain("1 milestone, 2 tasks, 1 memory");
    await dialog.getByRole("button", { name: "Delete", exact: true }).click();
    await soon(() => pane(editor, "Tasks").count()).toBe(0);
    await editor.page.locator(".notifications-toasts").getByRole("button", { name: "Undo" }).click();
    await soon(tasks).toMatch(/Checkout[^]*Retry webhooks[^]*Patterns/);
  });

  test("a workflow with an error is named in Review", async () => {
    mkdirSync(join(folder, ".holdfast/workflows"));
    writeFileSync(join(folder, ".holdfast/workflows/hotfix.yaml"), "stages: []\n");
    await soon(review).toMatch(/Workflow has an error\s*hotfix.yaml/);
  });
});
