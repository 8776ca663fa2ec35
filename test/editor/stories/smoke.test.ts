import { expect, test } from "vitest";
import { sampleWorkspace } from "../../../scripts/editor/sample-workspace";
import {
  accept,
  enter,
  expectText,
  focusedRow,
  hoverAt,
  inputBox,
  inWebview,
  openFile,
  pane,
  quickInput,
  row,
  runCommand,
  showViews,
  statusBar,
  textOf,
} from "./support/screen";
import { openStoryWindow, screenshot, server } from "./support/window";

const GOTCHA = "Handlers run twice when the gateway retries.";
const SUCCESSOR = "Handlers run up to three times, because the gateway retries twice.";

test.skipIf(!server)("a memory is seen, added, superseded, and explained after a restart", async () => {
  const { page, restart } = await openStoryWindow({ folder: sampleWorkspace(), file: "src/api/orders.ts" });
  const thisFile = pane(page, "This File");
  const wrapped = async () => (await textOf(thisFile)).replace(/\s+/g, " ");

  // The sample's memories show in the tree, the lens, the gutter, the status bar and a hover.
  await showViews(page);
  await expectText(thisFile).toMatch(/Matters here[^]*db\.query[^]*raw\s+SQL\s+skips\s+it[^]*matches src\/api\/\*\*/);
  await expectText(page.locator(".codelens-decoration")).toBe("2 constraints, 2 gotchas, 1 decision · 1 more");
  await expect.poll(() => page.locator('.glyph-margin-widgets [class*="TextEditorDecorationType"]').count()).toBe(2);
  await expectText(statusBar(page)).toContain("5 memories");
  expect(await textOf(await hoverAt(page, 21, 15))).toContain("the tenant filter");
  await screenshot(page, "hover");
  await page.keyboard.press("Escape");

  // A gotcha is recorded on a glob with its text and two picks.
  await runCommand(page, "Holdfast: Add Memory");
  await enter(page, "What should the team know?", GOTCHA);
  await accept(page, "Gotcha");
  await expectText(quickInput(page)).toContain("This file");
  await inputBox(page).pressSequentially("src/api/**");
  await expectText(focusedRow(page)).toContain("src/api/**");
  await accept(page, "matches 2 files");
  await expect.poll(wrapped).toContain(GOTCHA);

  // Another matching file shows it.
  await openFile(page, "src/api/customers.ts");
  await expectText(thisFile).not.toContain("idempotency");
  await expect.poll(wrapped).toContain(GOTCHA);
  const hover = await hoverAt(page, 1);
  expect(await textOf(hover)).toMatch(/Gotcha · normal priority · Sample Developer, just now\s+Handlers run twice/);

  // The hover's link supersedes it.
  await hover.getByRole("link", { name: "Supersede" }).last().click();
  await accept(page, "With new text");
  await enter(page, "What is true now?", SUCCESSOR);
  await enter(page, "Why did it change?", "The gateway's retry count went up.");
  await expect.poll(wrapped).toContain(SUCCESSOR);
  expect(await wrapped()).not.toContain(GOTCHA);

  await restart("src/api/customers.ts");
  await showViews(page);
  await row(page, "This File", "Handlers run up to").click();
  await expectText(inWebview(page)).toMatch(/Sample Developer[^]*in the editor, on main at [0-9a-f]{7}/);
  await expectText(inWebview(page)).toMatch(
    /Supersessions[^]*three times[^]*retry count went up[^]*run twice[^]*History/,
  );
  await screenshot(page, "why");
  await inWebview(page)
    .getByRole("link", { name: /^[0-9a-f]{8}$/ })
    .click();
  await expectText(inWebview(page)).toMatch(/Superseded by [0-9a-f]{8}/);
});
