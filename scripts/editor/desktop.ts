import { downloadAndUnzipVSCode, runTests } from "@vscode/test-electron";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder, checkout } from "./paths";
import { profileArguments, type Profile } from "./profile";
import { editorEnvironment } from "./programs";

/** Opens desktop VS Code with the checkout as its development extension, and waits until the window is closed. */
export async function openDesktop(profile: Profile, paths: string[]): Promise<void> {
  const args = [
    ...paths,
    ...profileArguments(profile),
    `--extensionDevelopmentPath=${checkout}`,
    "--disable-updates",
    "--disable-workspace-trust",
    "--skip-release-notes",
    "--skip-welcome",
    // The Linux archive's sandbox helper only works once root owns it, which unpacking cannot arrange.
    ...(process.platform === "linux" ? ["--no-sandbox"] : []),
  ];
  const child = spawn(await downloadDesktop(), args, { env: editorEnvironment(), stdio: "inherit" });
  const [code] = (await once(child, "exit")) as [number | null];
  if (code) throw new Error(`VS Code ended with code ${code}.`);
}

/** Runs a bundled suite in desktop VS Code, and rejects if the editor reports a failure. */
export async function runDesktopSuite(
  profile: Profile,
  workspace: string,
  suite: string,
  env: Record<string, string>,
): Promise<void> {
  await runTests({
    vscodeExecutablePath: await downloadDesktop(),
    extensionDevelopmentPath: checkout,
    extensionTestsPath: suite,
    extensionTestsEnv: { ...editorEnvironment(), ...env },
    launchArgs: [workspace, ...profileArguments(profile)],
  });
}

async function downloadDesktop(): Promise<string> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(
      "Desktop VS Code needs a display. Run the command under xvfb-run, or put code-server or micromamba on PATH " +
        "(tests on code-server also need Chromium).",
    );
  }
  const cachePath = join(cacheFolder, "desktop");
  mkdirSync(cachePath, { recursive: true });
  const program = await downloadAndUnzipVSCode({ cachePath, extensionDevelopmentPath: checkout });
  // Recent macOS builds name their program "Code", which the last test-electron for Node 20 does not know.
  return process.platform === "darwin" && !existsSync(program) ? join(dirname(program), "Code") : program;
}
