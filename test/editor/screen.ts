// Reads and drives what Holdfast shows in the workbench.
import { execFileSync } from "node:child_process";
import { expect } from "vitest";

export const soon = (read) => expect.poll(read, { timeout: 20_000 });

export function cli(folder, ...args) {
  return JSON.parse(
    execFileSync(process.execPath, ["dist/cli.js", "-C", folder, ...args, "--json"], { encoding: "utf8" }),
  );
}

export function pane(editor, title) {
  return editor.page.locator(".sidebar .pane").filter({ has: editor.page.locator(`h3.title:text-is("${title}")`) });
}

export function row(editor, title, text) {
  return pane(editor, title).locator(".monaco-list-row", { hasText: text }).first();
}

export async function textOf(locator) {
  return (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
}

export async function showViews(editor) {
  await editor.page.locator('.activitybar [aria-label^="Holdfast"]').first().waitFor();
  if (!(await pane(editor, "This File").isVisible()))
    await editor.page.locator('.activitybar li:has(> a[aria-label^="Holdfast"])').click();
  await pane(editor, "This File").waitFor();
}

export async function hoverAt(editor, line, column = 1) {
  await editor.goTo(line, column);
  await editor.runCommand("Show or Focus Hover");
  const hover = editor.page.locator(".monaco-editor .monaco-hover:visible");
  await hover.getByRole("link", { name: "Why", exact: true }).first().waitFor();
  return hover;
}

export const quickInput = (editor) => editor.page.locator(".quick-input-widget");
export const statusBar = (editor) => editor.page.locator(".statusbar");

/** A workbench that is still starting can close a menu, or miss a click in it, so this tries until `worked` says so. */
export async function fromExplorerMenu(editor, entry, name, worked) {
  const item = editor.page.getByRole("menuitem", { name });
  const attempt = async () => {
    if (await worked()) return true;
    const target = editor.page.locator(".explorer-folders-view").getByText(entry, { exact: true });
    if (!(await item.isVisible())) {
      // A menu that opened before the workspace counted as trusted lacks the item, and is in the way.
      await editor.page.keyboard.press("Escape");
      await target.click({ button: "right", timeout: 5000 });
    }
    await editor.page.waitForTimeout(500);
    await item.click({ delay: 300, timeout: 5000 });
    await expect.poll(worked, { timeout: 10_000 }).toBe(true);
    return true;
  };
  await expect.poll(attempt, { timeout: 90_000 }).toBe(true);
}

/** A tab is shown before its editor takes keys. */
export async function appendInTab(editor, title, text) {
  await editor.page.locator(".tab.active", { hasText: title }).waitFor();
  const lines = editor.page.locator(
    '.editor-group-container.active .monaco-editor[data-uri^="holdfast-draft"] .view-lines',
  );
  await lines.click();
  await editor.page.keyboard.press("ControlOrMeta+End");
  await editor.page.keyboard.type(text);
  await soon(() => textOf(lines)).toContain(text.trim().split(/\s/).at(-1));
}

/** The titles that the palette offers under "Holdfast", sorted. Only the rows in sight exist, so it pages down. */
export async function paletteOf(editor) {
  const { keyboard } = editor.page;
  await keyboard.press("F1");
  await quickInput(editor).locator(".quick-input-box input").fill(">Holdfast: ");
  await quickInput(editor).locator(".label-name", { hasText: "Holdfast:" }).first().waitFor();
  const titles = new Set<string>();
  for (let page = 0; page < 6; page++) {
    await editor.page.waitForTimeout(200);
    for (const title of await quickInput(editor).locator(".label-name").allInnerTexts()) titles.add(title);
    await keyboard.press("PageDown");
  }
  await keyboard.press("Escape");
  return [...titles].flatMap((title) => /^Holdfast: (?!Focus on)(.*)/.exec(title)?.[1] ?? []).sort();
}

/** A pointer that rests on a row opens its tooltip, which covers the rows nearby. */
const pointAway = (editor) => editor.page.mouse.move(0, 0);

/** Clicks a row until its page shows. A view that is sliding open, or being refreshed, can lose a click. */
export async function openRow(editor, title, text, expected) {
  const attempt = async () => {
    await pointAway(editor);
    await row(editor, title, text).click({ timeout: 5000 });
    await expect.poll(() => textOf(editor.webview().locator("main")), { timeout: 15_000 }).toMatch(expected);
    return true;
  };
  await expect.poll(attempt, { timeout: 90_000 }).toBe(true);
}

/** Waits until a view's rows have stopped changing. The editor redraws a tree a moment after it is told to. */
async function steady(editor, title) {
  const isSteady = async () => {
    const before = await textOf(pane(editor, title));
    await editor.page.waitForTimeout(600);
    return before === (await textOf(pane(editor, title)));
  };
  await soon(isSteady).toBe(true);
}

/** Presses a row's inline button. It shows only under the pointer, so a row that has moved is pointed at again. */
export async function pressInRow(editor, title, text, name) {
  const attempt = async () => {
    await pointAway(editor);
    await steady(editor, title);
    await row(editor, title, text).hover({ timeout: 5000 });
    await row(editor, title, text).getByRole("button", { name, exact: true }).click({ timeout: 5000 });
    return true;
  };
  await expect.poll(attempt, { timeout: 60_000 }).toBe(true);
  await pointAway(editor);
}
