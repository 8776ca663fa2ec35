import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator, Page } from "playwright-core";
import { installVsix, startCodeServer, type RunningServer } from "../../../scripts/editor/code-server";
import { findCodeServer } from "../../../scripts/editor/find-code-server";
import { checkout } from "../../../scripts/editor/paths";
import { placeExtension } from "../../../scripts/editor/place-extension";
import { createProfile } from "../../../scripts/editor/profile";
import {
  FOLDER_VARIABLE,
  queueTurn,
  readRequests,
  readyMarker,
  type ModelMessage,
} from "../../fixtures/scripted-model/exchange";
import scriptedModel from "../../fixtures/scripted-model/package.json";
import { openBrowser } from "./browser";
import { CAN_CHAT, chat } from "./chat";
import { answer, goTo, openFile, runCommand } from "./quick-input";
import { waitFor } from "./wait-for";

export interface LaunchOptions {
  /** Without one, the window is empty. */
  folder?: string;
  settings?: object;
  /** Opens the folder in Restricted Mode. */
  restricted?: boolean;
}

export interface Editor {
  /** The same page for the editor's whole life, restarts included. */
  page: Page;
  /** The editor's home folder, which is not the user's. */
  home: string;
  restart(): Promise<void>;
  close(): Promise<void>;
  /** Takes the whole title as the palette shows it, category included. Returns once the command has been sent. */
  runCommand(paletteTitle: string): Promise<void>;
  openFile(relativePath: string): Promise<void>;
  /** Both count from 1. */
  goTo(line: number, column?: number): Promise<void>;
  /** Accepts the open input box or quick pick, after typing `text` if it is given. */
  answer(text?: string): Promise<void>;
  /** Sends a message in the chat panel and returns the finished response as it is displayed. */
  chat(text: string): Promise<string>;
  modelRequests(): ModelMessage[][];
  /** Queues the model's reply to one request. It comes in a few parts, `pause` milliseconds apart. */
  scriptReply(text: string, pause?: number): void;
  /** Queues an error for one request, thrown after `partialText` has been streamed. */
  scriptFailure(message: string, partialText?: string): void;
  webview(): FrameLocator;
  screenshot(name: string): Promise<void>;
}

const TEST_SETTINGS = {
  "editor.cursorBlinking": "solid",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.reduceMotion": "on",
};

/** Starts code-server with the packaged extension and the scripted model, and opens a window on it. */
export async function launchEditor({ folder, settings, restricted }: LaunchOptions = {}): Promise<Editor> {
  const vsix = join(checkout, "holdfast.vsix");
  if (!existsSync(vsix)) throw new Error(`${vsix} is missing. Run "npm run package" first.`);

  const codeServer = findCodeServer();
  const profile = createProfile({ ...TEST_SETTINGS, ...settings });
  if (CAN_CHAT) placeExtension(profile, scriptedModel, join(checkout, "test/fixtures/scripted-model/extension.ts"));
  installVsix(codeServer, profile, vsix);

  const { browser, page } = await openBrowser();
  page.on("dialog", (dialog) => void dialog.accept());
  let server: RunningServer | undefined;
  const home = join(profile.root, "home");
  mkdirSync(home);
  const env = {
    [FOLDER_VARIABLE]: profile.root,
    HOME: home,
    XDG_CONFIG_HOME: join(home, ".config"),
    XDG_CACHE_HOME: join(home, ".cache"),
  };

  async function open(): Promise<void> {
    // The browser keeps the window's state by origin, so a restart must come back on the same port.
    const options = { port: server?.port, workspaceTrust: restricted, env };
    server = await startCodeServer(codeServer, profile, options);
    await page.goto(`${server.address}/?${new URLSearchParams(folder ? { folder } : { ew: "true" })}`);
    await waitForExtensions(page);
    if (restricted && folder) await page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  }

  async function close(): Promise<void> {
    await browser.close();
    await server?.stop();
  }

  await open().catch(async (error: unknown) => {
    await close();
    throw error;
  });

  return {
    page,
    home,
    close,
    async restart() {
      await page.goto("about:blank");
      await server?.stop();
      rmSync(readyMarker(profile.root), { force: true });
      await open();
    },
    runCommand: (paletteTitle) => runCommand(page, paletteTitle),
    openFile: (relativePath) => openFile(page, relativePath),
    goTo: (line, column = 1) => goTo(page, line, column),
    answer: (text) => answer(page, text),
    async chat(text) {
      // A message sent before the model is listed never reaches a participant.
      await waitFor(
        async () => existsSync(readyMarker(profile.root)),
        () => "The scripted model did not start. It needs VS Code 1.104 or later.",
      );
      return chat(page, text);
    },
    modelRequests: () => readRequests(profile.root),
    scriptReply: (text, pause) => queueTurn(profile.root, { text, pause }),
    scriptFailure: (failure, text = "") => queueTurn(profile.root, { text, failure }),
    webview: () => page.locator("iframe.webview.ready:visible").last().contentFrame().frameLocator("#active-frame"),
    async screenshot(name) {
      const target = process.env.HOLDFAST_SCREENSHOTS;
      if (!target) return;
      mkdirSync(target, { recursive: true });
      await page.screenshot({ path: join(target, `${name.replace(/\.png$/, "")}.png`) });
    },
  };
}

/** The workbench sets this mark once it knows every extension's commands and views. */
async function waitForExtensions(page: Page): Promise<void> {
  await page.waitForFunction(() => performance.getEntriesByName("code/didLoadExtensions").length > 0, undefined, {
    timeout: 120_000,
  });
}
