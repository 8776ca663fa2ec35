import type { Page } from "playwright-core";

/** Moves the pointer to an empty part of the title bar, where it raises no hover over what a test looks at. */
export async function restPointer(page: Page): Promise<void> {
  await page.mouse.move(120, 2);
}
