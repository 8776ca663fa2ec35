import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { sampleWorkspace } from "../../../scripts/editor/sample-workspace";
import {
  activeTab,
  expectText,
  hoverAt,
  inWebview,
  paletteTitles,
  pane,
  quickInput,
  runCommand,
  showViews,
  statusBar,
  textOf,
  toasts,
} from "./support/screen";
import { openStoryWindow, server } from "./support/window";

const logPanel = (page: Page) => page.locator(".panel .view-lines");

describe.skipIf(!server)("a first window", () => {
  test("with no store, the view offers the rule files that it found, and imports what is ticked", async () => {
    const folder = sampleWorkspace();
    rmSync(join(folder, ".holdfast"), { recursive: true });
    mkdirSync(join(folder, "docs/adr"), { recursive: true });
    writeFileSync(
      join(folder, "src/api/AGENTS.md"),
      "## Handlers\n\n- Never call `db.query` from a handler.\n- Keep handlers under fifty lines.\n",
    );
    writeFileSync(
      join(folder, "docs/adr/0001-cents.md"),
      "# 1. Count in cents\n\n## Status\n\nAccepted\n\n## Decision\n\nAmounts are integers.\n",
    );
    const { page } = await openStoryWindow({ folder, file: "src/api/orders.ts" });
    await showViews(page);
    await expectText(pane(page, "All Memories")).toMatch(/already has:\s+AGENTS.md\s+decision records/);
    const titles = await paletteTitles(page);
    expect(titles).toContain("Import Rules and Decisions…");
    expect(titles.filter((title) => /Search|Why|Edit|Export|Advance/.test(title))).toEqual([]);

    // Until it is asked for something, a workspace without a store starts no store thread.
    await runCommand(page, "Holdfast: Show Log");
    await expectText(logPanel(page)).toMatch(/Started,\s+with\s+0\s+stores/);
    expect(await textOf(logPanel(page))).not.toContain("Opening");
    await runCommand(page, "Holdfast: Overview");
    await expectText(inWebview(page)).toMatch(/No memories yet[^]*src\//);
    await expectText(logPanel(page)).toContain("Opening");

    await pane(page, "All Memories").getByRole("button", { name: "Preview the Import" }).click();
    await quickInput(page).locator(".monaco-list-row", { hasText: "fifty lines" }).click();
    expect(existsSync(join(folder, ".holdfast"))).toBe(false);
    await quickInput(page).getByRole("button", { name: "OK" }).click();
    await expectText(toasts(page)).toContain("Imported 2 memories");
    await expectText(pane(page, "All Memories")).toMatch(/Never call `db.query`[^]*Count in cents/);
    expect(await textOf(pane(page, "All Memories"))).not.toContain("fifty lines");
  });

  test("Restricted Mode shows memories, writes nothing and feeds no model", async () => {
    const folder = sampleWorkspace();
    const settings = { "security.workspace.trust.enabled": true };
    const { page, leave } = await openStoryWindow({ folder, file: "src/api/orders.ts", settings });
    await expectText(statusBar(page)).toContain("Restricted Mode");
    await showViews(page);
    await expectText(pane(page, "This File")).toContain("db.query");
    expect(await (await hoverAt(page, 1)).locator("a").allInnerTexts()).toEqual(["Why"]);
    await page.keyboard.press("Escape");
    const titles = await paletteTitles(page);
    expect(titles).toContain("Why? Explain a Memory");
    expect(titles.filter((title) => /^(Add|Edit|Import|Copy)/.test(title))).toEqual([]);
    // A trusted window would save its database as it closes.
    await leave();
    expect(existsSync(join(folder, ".holdfast/local"))).toBe(false);
    expect(existsSync(join(folder, ".git/holdfast"))).toBe(false);
  });

  test("with no folder, the views and commands say what to do", async () => {
    const { page } = await openStoryWindow();
    await showViews(page);
    await expectText(pane(page, "All Memories")).toContain("Open Folder");
    expect(await paletteTitles(page)).toEqual(["Get Started", "Set What Agents May Write…", "Show Log"]);
    await runCommand(page, "Holdfast: Get Started");
    const firstStep = page.locator(".gettingStartedContainer .monaco-button", { hasText: "Preview the Import" });
    await firstStep.waitFor();
    await expectText(activeTab(page)).not.toContain("VS Code");
    await firstStep.click();
    await expectText(toasts(page)).toContain("Open a folder first");
    await runCommand(page, "Holdfast: Show Log");
    await expectText(logPanel(page)).toMatch(/\[warning\]\s+Open\s+a\s+folder\s+first/);
  });
});
