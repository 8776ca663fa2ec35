import { openBrowser } from "../../../scripts/editor/browser";

export interface HostFiles {
  /** The folder of the extension under test. */
  extension: string;
  /** A `.code-workspace` file. */
  workspace: string;
  /** A bundle that exports `run()`. */
  bundle: string;
}

/** Opens a code-server window in Test mode, and resolves when the bundle's `run()` has. It rejects on a crash. */
export async function runInExtensionHost(address: string, files: HostFiles, signal?: AbortSignal): Promise<void> {
  const remote = (path: string) => `vscode-remote://${new URL(address).host}${encodeURI(path)}`;
  const payload = JSON.stringify([
    ["extensionDevelopmentPath", remote(files.extension)],
    ["extensionTestsPath", remote(files.bundle)],
  ]);
  const errors: string[] = [];
  let finish: (crash?: string) => void;
  const finished = new Promise<string | undefined>((resolve) => (finish = resolve));
  signal?.addEventListener("abort", () => finish());

  const { browser, page } = await openBrowser();
  try {
    await page.exposeFunction("codeAutomationExit", (code: number) => {
      finish(code === 0 ? undefined : `The extension host ended with code ${code}.`);
    });
    await page.exposeFunction("codeAutomationLog", (type: string, args: unknown[]) => {
      if (type === "error") errors.push(args.join(" "));
    });
    page.on("crash", () => finish("The browser page crashed."));
    await page.goto(`${address}/?${new URLSearchParams({ workspace: files.workspace, payload })}`);
    // No case looks at pixels, and painting them in software is slow.
    await page.evaluate("document.documentElement.style.opacity = 0");
    const crash = await finished;
    if (crash !== undefined) throw new Error([crash, ...errors.slice(-5)].join("\n"));
  } finally {
    await browser.close();
  }
}
