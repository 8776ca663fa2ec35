import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { modelUnavailable } from "../unit/support/model";
import { browserEditorUnavailable, launchEditor, sampleWorkspace } from "./harness";
import { cli, fromExplorerMenu, paletteOf, quickInput, soon, statusBar, textOf } from "./screen";

describe.skipIf(modelUnavailable || browserEditorUnavailable())("search by meaning", () => {
  let editor, folder;
  const toasts = () => editor.page.locator(".notifications-toasts");
  /** Types the query afresh each time, because vectors arrive in the background. */
  const results = async (query) => {
    const input = quickInput(editor).locator("input:visible");
    await input.fill("");
    await input.fill(query);
    await editor.page.waitForTimeout(1000);
    return textOf(quickInput(editor).locator(".quick-input-list"));
  };

  beforeAll(async () => {
    folder = sampleWorkspace();
    writeFileSync(join(folder, "meeting.md"), "# Outage\n\nThe database ran out of connections during the sale.\n");
    cli(folder, "add", "Sessions expire after thirty idle minutes.", "--type", "decision");
    editor = await launchEditor({ folder });
    await editor.openFile("src/api/orders.ts");
  });
  afterAll(() => editor?.close());

  test("a search that finds nothing offers the model, which then finds the paraphrase", async () => {
    await editor.runCommand("Holdfast: Search Memories");
    await soon(() => results("login timeout")).toContain("No memories found");
    await editor.page.keyboard.press("Escape");
    await toasts().getByRole("button", { name: "Turn On…" }).click();
    await quickInput(editor).getByText("Download the model").waitFor();
    await editor.screenshot("meaning-on");
    await editor.answer();
    await toasts().getByText("Search by meaning is on").waitFor({ timeout: 240_000 });
    await editor.runCommand("Holdfast: Search Memories");
    await soon(() => results("login timeout")).toMatch(/Sessions expire[^]*is close in meaning/);
    await editor.page.keyboard.press("Escape");
  });

  test("evidence is added from the Explorer, and a passage opens selected", async () => {
    const isAdded = () => cli(folder, "evidence", "list").sources.length === 1;
    await fromExplorerMenu(editor, "meeting.md", "Add as Evidence", isAdded);
    await editor.runCommand("Holdfast: Search Memories");
    await soon(() => results("postgres pool exhausted")).toMatch(/supporting material · meeting.md:1-3/);
    await editor.screenshot("meaning-search");
    await quickInput(editor).getByText("ran out of connections").click();
    await editor.page.locator(".tab.active", { hasText: "meeting.md" }).waitFor();
    await soon(() => textOf(statusBar(editor))).toContain("selected");
  });

  test("evidence is removed, and then the palette no longer offers that", async () => {
    await editor.runCommand("Holdfast: Remove Evidence");
    await editor.answer("meeting");
    await soon(() => cli(folder, "evidence", "list").sources).toEqual([]);
    await soon(() => paletteOf(editor)).not.toContain("Remove Evidence…");
    cli(folder, "evidence", "add", "meeting.md");
    await soon(() => paletteOf(editor)).toContain("Remove Evidence…");
  });

  test("turning it off deletes the download", async () => {
    const models = join(editor.home, ".cache/holdfast/models");
    expect(existsSync(models)).toBe(true);
    await editor.runCommand("Holdfast: Turn Off Search by Meaning");
    await soon(() => existsSync(models)).toBe(false);
    await editor.runCommand("Holdfast: Search Memories");
    await soon(() => results("login timeout")).toContain("No memories found");
  });
});
