import type { Page } from "playwright-core";
import { test } from "vitest";
import { editorIsAtLeast } from "../../../scripts/editor/find-code-server";
import { restPointer } from "./pointer";
import { runCommand } from "./quick-input";
import { waitFor } from "./wait-for";

/**
 * The scripted model is a model provider, which an extension can be only from VS Code 1.104. Without a model the editor
 * calls no chat participant, so the cases that chat are not registered on an older one.
 */
export const CAN_CHAT = editorIsAtLeast(104);

export const chatTest = CAN_CHAT ? test : () => undefined;

export async function chat(page: Page, text: string): Promise<string> {
  const panel = page.locator(".interactive-session:visible").first();
  const input = panel.locator(".interactive-input-part .monaco-editor").first();
  if (!(await input.isVisible())) await runCommand(page, "Chat: Open Chat");
  await input.waitFor();

  const latest = panel.locator(".monaco-list-row:has(.interactive-response.chat-most-recent-response)");
  const latestIndex = async () => (await latest.evaluateAll((rows) => rows.map((row) => row.dataset.index))).join();
  const before = await latestIndex();

  await input.click();
  await page.keyboard.press("ControlOrMeta+A");
  // Typing key by key opens completions, which would take the Enter for themselves.
  await page.keyboard.insertText(text);
  await panel.locator(".chat-execute-toolbar .action-label[aria-label^='Send']:not(.disabled)").first().click();
  await restPointer(page);

  const finished = latest.locator(".interactive-response:not(.chat-response-loading)");
  let response = "";
  let changed = Date.now();
  // The panel keeps revealing words for a moment after the stream has ended.
  await waitFor(
    async () => {
      const done = (await latestIndex()) !== before && (await finished.count()) > 0;
      const current = (await finished.locator("> .value").allInnerTexts()).join("");
      if (!done || current !== response) changed = Date.now();
      response = current;
      return Date.now() - changed > 500;
    },
    async () => `The chat response did not finish. The panel shows: ${await panel.innerText()}`,
  );
  return response.replaceAll("\u00a0", " ").trim();
}
