import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { browserEditorUnavailable, CAN_CHAT, chatTest, launchEditor, sampleWorkspace } from "./harness";
import { cli, hoverAt, pane, quickInput, row, showViews, soon, statusBar, textOf } from "./screen";

const GOTCHA = "Handlers run twice when the gateway retries.";
const SUCCESSOR = "Handlers run up to three times, because the gateway retries twice.";

describe.skipIf(browserEditorUnavailable())("a first day with the installed extension", () => {
  let editor, folder;
  const thisFile = () => textOf(pane(editor, "This File"));

  beforeAll(async () => {
    folder = sampleWorkspace();
    editor = await launchEditor({
      folder,
      settings: { "editor.minimap.enabled": false, "editor.scrollBeyondLastLine": false },
    });
    await editor.openFile("src/api/orders.ts");
    await showViews(editor);
  });
  afterAll(() => editor?.close());

  test("the sample's memories show in the tree, the lens, the gutter and the status bar", async () => {
    await soon(thisFile).toMatch(/Constraints and gotchas[^]*db\.query[^]*matches src\/api\/\*\*[^]*Module Money/);
    await soon(() => textOf(editor.page.locator(".codelens-decoration"))).toBe("2 constraints, 2 gotchas, 1 decision");
    await soon(() => editor.page.locator('.glyph-margin-widgets [class*="TextEditorDecorationType"]').count()).toBe(2);
    await soon(() => textOf(statusBar(editor))).toContain("5 memories");
    expect(await textOf(await hoverAt(editor, 21, 15))).toContain("the tenant filter");
    await editor.screenshot("hover");
    await editor.page.keyboard.press("Escape");
  });

  test("a gotcha is recorded on a glob with its text and two picks", async () => {
    await editor.runCommand("Holdfast: Add Memory");
    await editor.answer(GOTCHA);
    await soon(() => textOf(quickInput(editor).locator(".focused"))).toContain("Gotcha");
    await editor.answer();
    await quickInput(editor).getByText("This file").waitFor();
    await editor.screenshot("add-place");
    await editor.page.keyboard.type("src/api/**");
    await quickInput(editor).getByText("matches 2 files").waitFor();
    await editor.screenshot("add-glob");
    await editor.answer();
    await soon(thisFile).toContain(GOTCHA);
  });

  test("another matching file shows it in the tree and in a hover", async () => {
    await editor.openFile("src/api/customers.ts");
    await soon(thisFile).not.toContain("idempotency");
    expect(await thisFile()).toContain(GOTCHA);
    expect(await textOf(await hoverAt(editor, 1))).toMatch(
      /Gotcha · normal priority · Sample Developer, just now\s+Handlers run twice/,
    );
  });

  test("the hover's link supersedes it", async () => {
    await editor.page.locator(".monaco-hover:visible").getByRole("link", { name: "Supersede" }).last().click();
    await editor.answer();
    await editor.answer(SUCCESSOR);
    await editor.answer("The gateway's retry count went up.");
    await soon(thisFile).toContain(SUCCESSOR);
    expect(await thisFile()).not.toContain(GOTCHA);
  });

  chatTest("@holdfast gives the model the current memories, and cites those that it used", async () => {
    const { id } = cli(folder, "list").memories[0];
    editor.scriptReply(`Make each handler safe to repeat: it can run three times [${id.slice(0, 8)}].`);
    const answer = await editor.chat("@holdfast What should I know before I add a handler?");
    const sent = editor
      .modelRequests()
      .at(-1)
      .map(({ text }) => text)
      .join("\n");
    expect(sent).toContain(SUCCESSOR);
    expect(sent).toContain("src/api/customers.ts");
    expect(sent).toContain("before I add a handler");
    expect(sent).not.toContain(GOTCHA);
    expect(sent).not.toContain("migration");
    expect(answer).toMatch(/safe to repeat[^]*Memories cited[^]*up to three times/);
    expect(answer).not.toContain("tenant filter");
    await editor.screenshot("chat");
  });

  chatTest("/context shows the memories without a model, and so does a failing model", async () => {
    const requests = editor.modelRequests().length;
    expect(await editor.chat("@holdfast /context")).toMatch(/4 memories for src\/api\/customers.ts[^]*tenant filter/);
    expect(editor.modelRequests()).toHaveLength(requests);
    await editor.screenshot("chat-context");
    editor.scriptFailure("out of quota");
    expect(await editor.chat("@holdfast And now?")).toMatch(/tenant filter[^]*out of quota/);
  });

  test("after a restart it is all still there, and Why tells the story", async () => {
    await editor.restart();
    if (CAN_CHAT)
      await editor.page
        .locator(".auxiliarybar")
        .getByRole("button", { name: /Hide Secondary Side Bar/ })
        .click();
    await editor.openFile("src/api/customers.ts");
    await showViews(editor);
    await row(editor, "This File", "up to three times").click();
    const page = () => textOf(editor.webview().locator("main"));
    await soon(page).toMatch(/Sample Developer[^]*in the editor, on main at [0-9a-f]{7}/);
    expect(await page()).toMatch(/Supersessions[^]*three times[^]*retry count went up[^]*run twice[^]*History/);
    await editor.screenshot("why");
    await editor
      .webview()
      .getByRole("link", { name: /^[0-9a-f]{8}$/ })
      .click();
    await soon(page).toMatch(/Superseded by [0-9a-f]{8}/);
  });
});
