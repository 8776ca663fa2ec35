import { posix } from "node:path";
import type { Locator, Page } from "playwright-core";
import { restPointer } from "./pointer";
import { succeeds, waitFor } from "./wait-for";

const ATTEMPT = { timeout: 3000 };

export async function runCommand(page: Page, title: string): Promise<void> {
  const row = rows(page).filter({ has: page.locator(".label-name", { hasText: exactly(title) }) });
  await pick(page, `>${title}`, row);
}

export async function openFile(page: Page, relativePath: string): Promise<void> {
  const { dir, base } = posix.parse(relativePath);
  const named = rows(page).filter({ has: page.locator(".label-name", { hasText: exactly(base) }) });
  await pick(page, relativePath, dir ? named.filter({ hasText: dir }) : named);
  await page.locator(".editor-group-container.active .tab.active", { hasText: base }).waitFor();
  await page
    .locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="/${encodeURI(relativePath)}"]`)
    .waitFor();
}

export async function goTo(page: Page, line: number, column: number): Promise<void> {
  await pick(page, `:${line}:${column}`, rows(page).filter({ hasText: new RegExp(`line ${line}\\b`, "i") }));
  await page.locator(".statusbar").getByText(`Ln ${line},`).waitFor();
}

export async function answer(page: Page, text?: string): Promise<void> {
  await input(page).waitFor();
  if (text !== undefined) await input(page).fill(text);
  // An empty list may still be loading, as the busy bar only shows after a delay.
  if (await isQuickPick(page)) await succeeds(rows(page).first().waitFor(ATTEMPT));
  await waitUntilSettled(page);

  const before = await snapshot(page);
  await input(page).press("Enter");
  // An extension hears of the key a moment later, and the next answer must not land in this same prompt.
  await waitFor(
    async () => (await snapshot(page)) !== before || (await widget(page).locator(".monaco-inputbox.error").count()) > 0,
    () => `The quick input did not accept the answer. It shows: ${before}`,
  );
}

/** The palette lists what exists when it opens, so it is reopened until a late command or file has appeared. */
async function pick(page: Page, query: string, row: Locator): Promise<void> {
  await waitFor(
    async () => {
      if (await input(page).isVisible()) await page.keyboard.press("Escape");
      await page.keyboard.press("F1");
      if (!(await succeeds(input(page).fill(query, ATTEMPT)))) return false;
      if (!(await succeeds(row.first().waitFor(ATTEMPT)))) return false;
      // A click that timed out on a busy machine may still have landed, so it gets far longer before a second one.
      return succeeds(row.first().click({ timeout: 15_000 }));
    },
    async () => `The palette has no entry for "${query}". It shows: ${await snapshot(page)}`,
  );
  await restPointer(page);
}

/** Extensions filter and validate after a round trip or a debounce, and only a busy bar or a change shows it. */
async function waitUntilSettled(page: Page): Promise<void> {
  let last = await snapshot(page);
  let changed = Date.now();
  await waitFor(
    async () => {
      const current = await snapshot(page);
      const busy = await widget(page).locator(".monaco-progress-container.active").count();
      if (busy > 0 || current !== last) changed = Date.now();
      last = current;
      return Date.now() - changed > 400;
    },
    () => `The quick input stayed busy. It shows: ${last}`,
  );
}

/** Everything that tells one prompt from another, or nothing when none is open. */
async function snapshot(page: Page): Promise<string> {
  const shown = await widget(page).evaluateAll((elements) =>
    elements.map((element) => {
      const box = element.querySelector(".quick-input-box input") as HTMLInputElement;
      return [box.placeholder, box.value, (element as HTMLElement).innerText].join(" | ");
    }),
  );
  return shown.join("");
}

/** An input box always explains its keys in a message, and a quick pick has none. */
async function isQuickPick(page: Page): Promise<boolean> {
  return (await widget(page).locator(".quick-input-message:visible", { hasText: /\S/ }).count()) === 0;
}

function widget(page: Page): Locator {
  return page.locator(".quick-input-widget:visible");
}

function input(page: Page): Locator {
  return widget(page).locator(".quick-input-box input");
}

function rows(page: Page): Locator {
  return widget(page).locator(".quick-input-list .monaco-list-row:visible");
}

/** Titles may end in an ellipsis, which a test need not spell out. */
function exactly(text: string): RegExp {
  return new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(\\.\\.\\.|…)?$`);
}
