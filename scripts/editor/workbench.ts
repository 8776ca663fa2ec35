// Drives code-server's workbench through Playwright, for the stories and for screenshots.
import type { Locator, Page } from "playwright-core";

const LOAD_TIMEOUT = 120_000;

/**
 * The workbench sets the first once it knows every extension's commands and views. It sets the second once it has
 * created the parts that it puts off until it is idle. Before that, `isWorkspaceTrusted` is unset, which hides commands.
 */
const READY_MARKS = ["code/didLoadExtensions", "code/didCreateWorkbenchContributions/3"];

/** Loads a window, and waits until it is ready. `file` is an absolute path. */
export async function loadWindow(page: Page, address: string, folder?: string, file?: string): Promise<void> {
  const query = new URLSearchParams(folder ? { folder } : { ew: "true" });
  if (file)
    query.set("payload", JSON.stringify([["openFile", `vscode-remote://${new URL(address).host}${encodeURI(file)}`]]));
  await page.goto(`${address}/?${query.toString()}`, { timeout: LOAD_TIMEOUT });
  for (const mark of READY_MARKS) {
    const isSet = `performance.getEntriesByName("${mark}").length > 0`;
    await page.waitForFunction(isSet, undefined, { timeout: LOAD_TIMEOUT, polling: 100 });
  }
}

export function pane(page: Page, title: string): Locator {
  return page.locator(".sidebar .pane").filter({ has: page.locator(`h3.title:text-is("${title}")`) });
}

/** Opens Holdfast's side bar. */
export async function showViews(page: Page): Promise<void> {
  const icon = page.locator('.activitybar li:has(> a[aria-label^="Holdfast"])');
  if ((await icon.getAttribute("aria-selected")) !== "true") await icon.click();
  await pane(page, "This File").waitFor();
  await movePointerAway(page);
}

/** A pointer that rests on something opens its tooltip, which covers what is nearby. */
export async function movePointerAway(page: Page): Promise<void> {
  await page.mouse.move(120, 2);
}

export const quickInput = (page: Page) => page.locator(".quick-input-widget:visible");
export const inputBox = (page: Page) => quickInput(page).locator(".quick-input-box input");
export const focusedRow = (page: Page) => quickInput(page).locator(".monaco-list-row.focused");

/** Opens the palette on a query: `>` starts a command, `:` a line, and anything else is a file. */
export async function openPalette(page: Page, query: string): Promise<void> {
  await page.keyboard.press("F1");
  await inputBox(page).fill(query);
}

/** Takes the whole title as the palette shows it, with its category. Returns once the command has been sent. */
export async function runCommand(page: Page, title: string): Promise<void> {
  await openPalette(page, `>${title}`);
  const label = new RegExp(`^${title.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(\\.\\.\\.|…)?$`);
  await focusedRow(page).locator(".label-name", { hasText: label }).waitFor();
  await inputBox(page).press("Enter");
}

/** Moves the cursor. Line and column count from 1. */
export async function goTo(page: Page, line: number, column = 1): Promise<void> {
  await openPalette(page, `:${line}:${column}`);
  await focusedRow(page)
    .filter({ hasText: new RegExp(`line ${line}\\b`, "i") })
    .waitFor();
  await inputBox(page).press("Enter");
  await page.locator(".statusbar").getByText(`Ln ${line},`).waitFor();
}

/** Opens the hover at a position, which must have a memory. */
export async function hoverAt(page: Page, line: number, column = 1): Promise<Locator> {
  await goTo(page, line, column);
  await runCommand(page, "Show or Focus Hover");
  const hover = page.locator(".monaco-editor .monaco-hover:visible");
  await hover.getByRole("link", { name: "Why", exact: true }).first().waitFor();
  return hover;
}
