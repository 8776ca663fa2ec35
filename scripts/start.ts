// `npm start`: a real editor with Holdfast, on a throwaway copy of the sample workspace.
import { join } from "node:path";
import { chooseEditor } from "./editor/choose-editor";
import { startCodeServer } from "./editor/code-server";
import { openDesktop } from "./editor/desktop";
import type { CodeServer } from "./editor/find-code-server";
import { checkout } from "./editor/paths";
import { placeExtension, placeHoldfast } from "./editor/place-extension";
import { createProfile, type Profile } from "./editor/profile";
import { messageOf } from "./editor/programs";
import { FIRST_FILE, tourWorkspace } from "./editor/sample-workspace";

const FIRST_FILE_MANIFEST = {
  name: "first-file",
  displayName: "Open the sample's first file",
  publisher: "holdfast",
  version: "0.0.0",
  engines: { vscode: "^1.99.0" },
  activationEvents: ["onStartupFinished"],
};

async function main(): Promise<void> {
  const editor = chooseEditor();
  const folder = tourWorkspace();
  const profile = createProfile();
  console.log(`The sample workspace is in ${folder} until the editor stops.`);

  if (editor.kind === "desktop") await openDesktop(profile, [folder, join(folder, FIRST_FILE)]);
  else await serve(editor.codeServer, profile, folder);
}

async function serve(codeServer: CodeServer, profile: Profile, folder: string): Promise<void> {
  placeHoldfast(profile);
  placeExtension(profile, FIRST_FILE_MANIFEST, join(checkout, "scripts/editor/first-file-extension.ts"));
  const env = { HOLDFAST_FIRST_FILE: join(folder, FIRST_FILE) };
  const server = await startCodeServer(codeServer, profile, { folder, env });
  console.log(`\nOpen ${server.address} in a browser. Ctrl+C stops the editor.`);

  const interrupted = new Promise<undefined>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve(undefined));
  });
  const lastOutput = await Promise.race([interrupted, server.ended]);
  await server.stop();
  if (lastOutput !== undefined) throw new Error(`code-server ended unexpectedly:\n${lastOutput}`);
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
