import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { browserEditorUnavailable, launchEditor, sampleWorkspace } from "./harness";
import { cli, paletteOf, pane, quickInput, showViews, soon, textOf } from "./screen";

test.skipIf(browserEditorUnavailable())(
  "the empty view offers what it found, and only what is ticked is imported",
  async ({ onTestFinished }) => {
    const folder = sampleWorkspace();
    rmSync(join(folder, ".holdfast"), { recursive: true });
    mkdirSync(join(folder, "docs/adr"), { recursive: true });
    const rules = [
      "Never call `db.query` from a handler.",
      "Keep handlers under fifty lines.",
      "Return errors as problem details.",
    ];
    const writeRules = (lines) =>
      writeFileSync(join(folder, "src/api/AGENTS.md"), `## Handlers\n\n- ${lines.join("\n- ")}\n`);
    writeRules(rules);
    writeFileSync(
      join(folder, "docs/adr/0001-cents.md"),
      "# 1. Count in cents\n\n## Status\n\nAccepted\n\n## Decision\n\nAmounts are integers.\n",
    );
    const editor = await launchEditor({ folder });
    onTestFinished(() => editor.close());
    await editor.openFile("src/api/orders.ts");
    await showViews(editor);
    await soon(() => textOf(pane(editor, "All Memories"))).toMatch(/already has:\s+AGENTS.md\s+decision records/);
    await editor.screenshot("import-found");

    // Until it is asked for something, a workspace without a store starts no store thread.
    await soon(() => paletteOf(editor)).toContain("Import Rules and Decisions…");
    expect((await paletteOf(editor)).filter((title) => /Search|Why|Edit|Export|Advance/.test(title))).toEqual([]);
    const log = () => textOf(editor.page.locator(".panel .view-lines"));
    await editor.runCommand("Holdfast: Show Log");
    await soon(log).toMatch(/Started,\s+with\s+0\s+stores/);
    expect(await log()).not.toContain("Opening");
    await editor.runCommand("Holdfast: Overview");
    await soon(() => textOf(editor.webview().locator("main"))).toMatch(/No memories yet[^]*src\//);
    await soon(log).toContain("Opening");
    await editor.openFile("src/api/orders.ts");
    await editor.runCommand("View: Toggle Panel Visibility");

    const toggle = async (text) => {
      await quickInput(editor).locator(".monaco-list-row", { hasText: text }).click();
      await editor.screenshot("import-preview");
      await quickInput(editor).getByRole("button", { name: "OK" }).click();
    };
    await pane(editor, "All Memories").getByRole("button", { name: "Preview the Import" }).click();
    await quickInput(editor).getByText("fifty lines").waitFor();
    expect(existsSync(join(folder, ".holdfast"))).toBe(false);
    await toggle("fifty lines");
    await soon(() => textOf(pane(editor, "This File"))).toMatch(/Never call `db.query`[^]*Count in cents/);
    expect(cli(folder, "list").memories).toHaveLength(3);
    await editor.screenshot("imported");

    writeRules(rules.slice(0, 1));
    await editor.runCommand("Holdfast: Import Rules and Decisions");
    await toggle("tick to retire");
    await soon(() => cli(folder, "list").memories).toHaveLength(2);
    await editor.runCommand("Holdfast: Export Rules for an Agent");
    await editor.answer("Cursor");
    // Cursor reads AGENTS.md by itself, which leaves the decision.
    await soon(() => existsSync(join(folder, ".cursor/rules")) && readdirSync(join(folder, ".cursor/rules"))).toEqual([
      "holdfast-project.mdc",
    ]);
    expect(readFileSync(join(folder, ".cursor/rules/holdfast-project.mdc"), "utf8")).toContain("Count in cents");
  },
);
