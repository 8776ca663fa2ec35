import { chromium, type Browser, type Page } from "playwright-core";
import { findBrowser } from "../../../scripts/editor/find-browser";
import { findCodeServer } from "../../../scripts/editor/find-code-server";
import { messageOf } from "../../../scripts/editor/programs";

/** Why tests that drive the editor cannot run on this machine, if they cannot. CI may not skip them, so it throws. */
export function browserEditorUnavailable(): string | undefined {
  try {
    findCodeServer();
    findBrowser();
    return undefined;
  } catch (error) {
    if (process.env.CI) throw error;
    const reason = messageOf(error);
    console.warn(`Tests that drive the editor cannot run here. ${reason}`);
    return reason;
  }
}

/** A headless page that can reach nothing but the loopback address. */
export async function openBrowser(): Promise<{ browser: Browser; page: Page }> {
  const { path, env } = findBrowser();
  const browser = await chromium.launch({
    executablePath: path,
    env: { ...process.env, ...env },
    // Routing does not see the browser's own requests, so name lookups are refused as well.
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    colorScheme: "dark",
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await context.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  return { browser, page: await context.newPage() };
}
