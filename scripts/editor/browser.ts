import { chromium, type Browser, type Page } from "playwright-core";
import { findBrowser } from "./find-browser";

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
    reducedMotion: "reduce",
    // Otherwise the server compresses the workbench again for each window.
    extraHTTPHeaders: { "Accept-Encoding": "identity" },
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await context.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  return { browser, page: await context.newPage() };
}
