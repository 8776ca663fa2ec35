// Reads and drives the workbench. Each step waits for what the screen shows, and is done once.
import { posix } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import {
  focusedRow,
  inputBox,
  movePointerAway,
  openPalette,
  pane,
  quickInput,
} from "../../../../scripts/editor/workbench";

export * from "../../../../scripts/editor/workbench";

export async function textOf(locator: Locator): Promise<string> {
  return (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
}

/** An `expect` on a locator's text, which waits until it holds. */
export const expectText = (locator: Locator) => expect.poll(() => textOf(locator));

export const statusBar = (page: Page) => page.locator(".statusbar");
export const toasts = (page: Page) => page.locator(".notifications-toasts");
export const activeTab = (page: Page) => page.locator(".editor-group-container.active .tab.active");

export function row(page: Page, view: string, text: string): Locator {
  return pane(page, view).locator(".monaco-list-row", { hasText: text }).first();
}

/** Something inside the Holdfast page that is in sight. */
export function inWebview(page: Page, selector = "main"): Locator {
  const outer = page.locator("iframe.webview.ready:visible").last().contentFrame();
  return outer.frameLocator("#active-frame").locator(selector);
}

/** Holdfast's item appears once the extension has started and has read the store. */
export async function waitForHoldfast(page: Page): Promise<void> {
  await statusBar(page)
    .getByText(/\d+ (memor|project-wide)/)
    .waitFor();
}

export async function openFile(page: Page, path: string): Promise<void> {
  await openPalette(page, path);
  await accept(page, posix.basename(path));
  await page
    .locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="/${encodeURI(path)}"]`)
    .waitFor();
}

/** Waits for the input box that says `prompt`, and enters the text. */
export async function enter(page: Page, prompt: string, text: string): Promise<void> {
  await expectText(quickInput(page)).toContain(prompt);
  await inputBox(page).fill(text);
  await inputBox(page).press("Enter");
}

/** Waits until a quick pick has the focus on a row with this text, and presses Enter. */
export async function accept(page: Page, text: string): Promise<void> {
  await expectText(focusedRow(page)).toContain(text);
  await inputBox(page).press("Enter");
}

/** Presses a row's inline button, which shows only under the pointer. */
export async function pressInRow(page: Page, view: string, text: string, name: string): Promise<void> {
  await row(page, view, text).hover();
  await row(page, view, text).getByRole("button", { name, exact: true }).click();
  await movePointerAway(page);
}

/** Uses the keyboard inside the menu, because a menu ignores a click in its first moments. */
export async function fromExplorerMenu(page: Page, entry: string, name: string): Promise<void> {
  await page.locator(".explorer-folders-view").getByText(entry, { exact: true }).click({ button: "right" });
  await page.getByRole("menuitem", { name }).hover();
  await page.locator(".monaco-menu .action-item.focused", { hasText: name }).waitFor();
  await page.keyboard.press("Enter");
  await movePointerAway(page);
}

/** The titles that the palette offers under "Holdfast", sorted. Only the rows in sight exist, so it pages down. */
export async function paletteTitles(page: Page): Promise<string[]> {
  await openPalette(page, ">Holdfast: ");
  await focusedRow(page).locator(".highlight", { hasText: "Holdfast" }).waitFor();
  const titles = new Set<string>();
  for (let isLast = false; !isLast; await inputBox(page).press("PageDown")) {
    for (const title of await quickInput(page).locator(".label-name").allInnerTexts()) titles.add(title);
    isLast = (await quickInput(page).locator('.monaco-list-row[data-last-element="true"]').count()) > 0;
  }
  await inputBox(page).press("Escape");
  return [...titles].flatMap((title) => /^Holdfast: (?!Focus on)(.*)/.exec(title)?.[1] ?? []).sort();
}
