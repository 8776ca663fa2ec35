// Takes a screenshot of a real editor with the built checkout, on any folder. docs/contributing.md has an example.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { openBrowser } from "./editor/browser";
import { startCodeServer } from "./editor/code-server";
import { findCodeServer } from "./editor/find-code-server";
import { placeHoldfast } from "./editor/place-extension";
import { createProfile } from "./editor/profile";
import { messageOf } from "./editor/programs";
import { hoverAt, loadWindow, runCommand, showViews } from "./editor/workbench";

const USAGE =
  "Usage: screenshot.ts <folder> <image.png> [--file <path>] [--hover <line[:column]>] [--command <title>] [--theme <name>]";
const FRAME_MS = 1000;
const MOST_FRAMES = 30;

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: {
      file: { type: "string" },
      hover: { type: "string" },
      command: { type: "string", multiple: true },
      theme: { type: "string" },
    },
  });
  const [folder, image] = positionals.map((path) => resolve(path));
  if (!folder || !image) throw new Error(USAGE);

  const profile = createProfile({
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": false,
    ...(values.theme && { "workbench.colorTheme": values.theme }),
  });
  placeHoldfast(profile);
  const server = await startCodeServer(findCodeServer(), profile);
  const { browser, page } = await openBrowser();
  try {
    await loadWindow(page, server.address, folder, values.file && join(folder, values.file));
    await showViews(page);
    await waitForStillPicture(page);
    for (const title of values.command ?? []) {
      await runCommand(page, title);
      await waitForStillPicture(page);
    }
    if (values.hover) {
      const [line = 1, column] = values.hover.split(":").map(Number);
      await hoverAt(page, line, column);
    }
    await page.screenshot({ path: image });
  } finally {
    await browser.close();
    await server.stop();
  }
}

/** What an arbitrary folder will show is not known, so this waits until two frames in a row are the same. */
async function waitForStillPicture(page: Page): Promise<void> {
  let last = await page.screenshot();
  for (let frame = 0; frame < MOST_FRAMES; frame++) {
    await page.waitForTimeout(FRAME_MS);
    const next = await page.screenshot();
    if (next.equals(last)) return;
    last = next;
  }
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
