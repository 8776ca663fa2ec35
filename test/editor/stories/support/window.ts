// A window on the shared server, which has the packaged extension installed.
import { mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, inject, onTestFinished } from "vitest";
import { openBrowser } from "../../../../scripts/editor/browser";
import { writeSettings } from "../../../../scripts/editor/profile";
import { loadWindow } from "../../../../scripts/editor/workbench";
import { readyMarker } from "../../../fixtures/scripted-model/exchange";
import { trackExtensionHosts } from "../../harness/extension-processes";
import { TEST_SETTINGS } from "../../harness/settings";

export const server = inject("server");

const SCREENSHOTS = process.env.HOLDFAST_SCREENSHOTS;

export interface WindowOptions {
  /** Without one, the window is empty. */
  folder?: string;
  /** The file to open, relative to the folder. */
  file?: string;
  settings?: object;
}

export interface Window {
  page: Page;
  /** Leaves the workbench, and waits until the extension has been deactivated and its process has ended. */
  leave(): Promise<void>;
  /** Leaves the workbench, and loads it again on this file. */
  restart(file: string): Promise<void>;
  close(): Promise<void>;
}

export async function openWindow({ folder, file, settings }: WindowOptions = {}): Promise<Window> {
  writeSettings(server.profile, { ...TEST_SETTINGS, ...settings });
  const { browser, page } = await openBrowser();
  // The workbench may ask before it is left.
  page.on("dialog", (dialog) => void dialog.accept());
  const extensionHosts = trackExtensionHosts(server.profile);
  const load = (path?: string) => {
    rmSync(readyMarker(server.profile.root), { force: true });
    return loadWindow(page, server.address, folder, path && join(folder, path));
  };
  const leave = async () => {
    await page.goto("about:blank");
    await expect.poll(extensionHosts.running).toEqual([]);
  };
  const close = () => browser.close().then(extensionHosts.end);
  await load(file).catch((error) => close().then(() => Promise.reject(error)));
  return { page, leave, restart: (path) => leave().then(() => load(path)), close };
}

/** If the running story fails, its last picture is saved. Call it after the window's cleanup has been registered. */
export function pictureOnFailure(page: Page): void {
  onTestFinished(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    const path = join(tmpdir(), `holdfast-failed-${task.name.replace(/\W+/g, "-").slice(0, 60)}.png`);
    await page.screenshot({ path });
    console.error(`The window at the failure: ${path}`);
  });
}

/** Opens a window for the running story alone. */
export async function openStoryWindow(options?: WindowOptions): Promise<Window> {
  const window = await openWindow(options);
  onTestFinished(window.close);
  pictureOnFailure(window.page);
  return window;
}

/** Saves a picture for docs/images, if HOLDFAST_SCREENSHOTS names a folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  if (!SCREENSHOTS) return;
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), animations: "disabled" });
}
