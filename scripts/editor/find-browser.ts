import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { checkout } from "./paths";
import { findOnPath, isProgram, messageOf, runProgram, type BrowserProgram } from "./programs";
import { unpackDebianChromium, unpackedDebianChromium } from "./debian-chromium";

/** The headless shell comes first, as it has no browser interface to start. */
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "microsoft-edge",
];

const INSTALLED = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
  "/opt/google/chrome/chrome",
  "/opt/microsoft/msedge/msedge",
];

/** Finds a Chromium or fetches one into the user's cache, never as root's package; throws with advice otherwise. */
export function findBrowser(): BrowserProgram {
  const requested = process.env.HOLDFAST_BROWSER;
  if (requested) {
    const path = isProgram(requested) ? requested : findOnPath(requested);
    if (!path) throw new Error(`HOLDFAST_BROWSER is "${requested}", which is not a program.`);
    return { path };
  }

  const path =
    NAMES.map(findOnPath).find(Boolean) ?? [...INSTALLED, chromium.executablePath()].find((path) => isProgram(path));
  return path ? { path } : (unpackedDebianChromium() ?? fetchBrowser());
}

function fetchBrowser(): BrowserProgram {
  const sources = existsSync("/etc/debian_version") ? [unpackDebianChromium, downloadChromium] : [downloadChromium];
  const failures: string[] = [];
  for (const source of sources) {
    try {
      return source();
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  const advice = "No browser was found. Install Chromium, Chrome or Edge, or set HOLDFAST_BROWSER to one of them.";
  throw new Error([advice, ...failures].join("\n"));
}

function downloadChromium(): BrowserProgram {
  console.error("Downloading Playwright's Chromium");
  const playwright = join(checkout, "node_modules/playwright-core/cli.js");
  runProgram(process.execPath, [playwright, "install", "--no-shell", "chromium"]);
  return { path: chromium.executablePath() };
}
