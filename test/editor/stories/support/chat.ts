import { existsSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { readyMarker } from "../../../fixtures/scripted-model/exchange";
import { movePointerAway, runCommand } from "./screen";
import { server } from "./window";

export const chatPanel = (page: Page) => page.locator(".interactive-session:visible").first();

export async function sendInChat(page: Page, text: string): Promise<void> {
  // A message that is sent before the editor lists the model reaches no participant.
  await expect.poll(() => existsSync(readyMarker(server.profile.root))).toBe(true);
  await runCommand(page, "Chat: Open Chat");
  await chatPanel(page).locator(".interactive-input-part .monaco-editor").first().click();
  // Typing key by key opens completions.
  await page.keyboard.insertText(text);
  await chatPanel(page)
    .locator(".chat-execute-toolbar .action-label[aria-label^='Send']:not(.disabled)")
    .first()
    .click();
  await movePointerAway(page);
}
