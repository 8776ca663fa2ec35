import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chooseEditor } from "../../../scripts/editor/choose-editor";
import { startCodeServer } from "../../../scripts/editor/code-server";
import { runDesktopSuite } from "../../../scripts/editor/desktop";
import type { CodeServer } from "../../../scripts/editor/find-code-server";
import { temporaryFolder } from "../../../scripts/editor/leftovers";
import { checkout } from "../../../scripts/editor/paths";
import { bundleForEditor } from "../../../scripts/editor/place-extension";
import { createProfile, type Profile } from "../../../scripts/editor/profile";
import { messageOf } from "../../../scripts/editor/programs";
import { sampleWorkspace } from "../../../scripts/editor/sample-workspace";
import type { CaseResult, SuiteConfig } from "../suite/runner";
import { openBrowser } from "./browser";
import { withOriginalPositions } from "./original-positions";

const CASE_TIMEOUT = 60_000;

interface SuiteFiles {
  extension: string;
  workspace: string;
  bundle: string;
  report: string;
}

/** Runs the extension-host cases in one window, with the checkout as the development extension. */
export async function runSuite(): Promise<{ cases: CaseResult[]; crash?: string }> {
  const editor = chooseEditor({ needsBrowser: true });
  const files = prepareFiles();
  const profile = createProfile();

  let crash: string | undefined;
  try {
    if (editor.kind === "desktop") await runDesktopSuite(profile, files.workspace, files.bundle);
    else await runInCodeServer(editor.codeServer, profile, files);
  } catch (error) {
    crash = withOriginalPositions(messageOf(error), files.bundle);
  }

  const results = existsSync(files.report) ? (JSON.parse(readFileSync(files.report, "utf8")) as CaseResult[]) : [];
  const cases = results.map((result) => ({
    ...result,
    error: result.error && withOriginalPositions(result.error, files.bundle),
  }));
  return { cases, crash };
}

function prepareFiles(): SuiteFiles {
  const root = temporaryFolder();
  const files = {
    extension: checkout,
    workspace: join(root, "suite.code-workspace"),
    bundle: join(root, "suite.js"),
    report: join(root, "report.json"),
  };
  sampleWorkspace(join(root, "shop"));
  mkdirSync(join(root, "empty"));
  writeFileSync(files.workspace, JSON.stringify({ folders: [{ path: "shop" }, { path: "empty" }] }));

  const config: SuiteConfig = {
    cliPath: join(checkout, "dist/cli.js"),
    nodePath: process.execPath,
    reportPath: files.report,
    filter: process.env.HOLDFAST_SUITE_FILTER ?? "",
    caseTimeout: CASE_TIMEOUT,
  };
  bundleForEditor(join(checkout, "test/editor/suite/index.ts"), files.bundle, { HOLDFAST_SUITE: config });
  return files;
}

export async function runInCodeServer(codeServer: CodeServer, profile: Profile, files: SuiteFiles): Promise<void> {
  const { browser, page } = await openBrowser();
  const server = await startCodeServer(codeServer, profile).catch(async (error: unknown) => {
    await browser.close();
    throw error;
  });
  const remote = (path: string) => `vscode-remote://127.0.0.1:${server.port}${encodeURI(path)}`;
  const payload = JSON.stringify([
    ["extensionDevelopmentPath", remote(files.extension)],
    ["extensionTestsPath", remote(files.bundle)],
  ]);

  const errors: string[] = [];
  let watchdog: NodeJS.Timeout | undefined;
  try {
    // Settles with the reason for a crash, or with nothing after a clean run.
    let finish: (crash?: string) => void = () => {};
    const finished = new Promise<string | undefined>((resolve) => (finish = resolve));

    await page.exposeFunction("codeAutomationExit", (code: number) => {
      finish(code === 0 ? undefined : `The extension host ended with code ${code}.`);
    });
    await page.exposeFunction("codeAutomationLog", (type: string, args: unknown[]) => {
      if (type === "error") errors.push(args.join(" "));
      if (!String(args[0]).startsWith("Ignoring fetching additional builtin extensions")) console.log(...args);
    });
    page.on("crash", () => finish("The browser page crashed."));
    void server.ended.then((output) => finish(`code-server ended:\n${output}`));

    // A case that blocks the extension host also blocks the runner's own timer.
    const started = Date.now();
    watchdog = setInterval(() => {
      const lastProgress = statSync(files.report, { throwIfNoEntry: false })?.mtimeMs ?? started;
      if (Date.now() - lastProgress > 2 * CASE_TIMEOUT) finish("The extension host stopped making progress.");
    }, 1000);

    await page.goto(`${server.address}/?${new URLSearchParams({ workspace: files.workspace, payload })}`);
    const crash = await finished;
    if (crash !== undefined) throw new Error([crash, ...errors.slice(-5)].join("\n"));
  } finally {
    clearInterval(watchdog);
    await browser.close();
    await server.stop();
  }
}
