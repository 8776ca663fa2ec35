// Vitest's end of the connection to host/runner.ts. Each line that it sends names a case, and each reply is its result.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { runDesktopSuite } from "../../../scripts/editor/desktop";
import { temporaryFolder } from "../../../scripts/editor/leftovers";
import { checkout } from "../../../scripts/editor/paths";
import { bundleForEditor } from "../../../scripts/editor/place-extension";
import { createProfile, writeSettings } from "../../../scripts/editor/profile";
import { sampleWorkspace } from "../../../scripts/editor/sample-workspace";
import type { SuiteConfig } from "../host/config";
import type { CaseInfo, CaseResult } from "../host/runner";
import { serveCli } from "./cli";
import { runInExtensionHost, type HostFiles } from "./extension-host";
import { trackExtensionHosts } from "./extension-processes";
import { withOriginalPositions } from "./original-positions";
import { privateHome, type SharedServer } from "./server";
import { TEST_SETTINGS } from "./settings";

const START_TIMEOUT = 120_000;

/** Opens one window for all the host cases: on the shared server, or without one in desktop VS Code. */
export async function startHostSuite(server?: SharedServer) {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const profile = server?.profile ?? createProfile();
  writeSettings(profile, TEST_SETTINGS);
  const env = privateHome(profile);
  const cliServer = await serveCli(env);
  const files = prepareFiles({ port: portOf(listener), cliPort: portOf(cliServer), home: env.HOME });

  const extensionHosts = trackExtensionHosts(profile);
  const closing = new AbortController();
  const ended = server
    ? runInExtensionHost(server.address, files, closing.signal)
    : runDesktopSuite(profile, files.workspace, files.bundle, env);
  const stopped = ended.then(() => Promise.reject(new Error("The editor has stopped.")));
  const connecting = once(listener, "connection", { signal: server && AbortSignal.timeout(START_TIMEOUT) });
  const [socket] = (await Promise.race([connecting, stopped]).finally(() => listener.close())) as [Socket];

  const replies = createInterface({ input: socket })[Symbol.asyncIterator]();
  const nextReply = async () => {
    const { done, value } = await Promise.race([replies.next(), stopped]);
    if (done) throw new Error("The extension host has stopped.");
    return JSON.parse(value);
  };
  return {
    cases: (await nextReply()) as CaseInfo[],
    async run(name: string): Promise<CaseResult> {
      socket.write(`${name}\n`);
      const { error }: CaseResult = await nextReply();
      return { error: error && withOriginalPositions(error, files.bundle) };
    },
    async stop(): Promise<void> {
      socket.destroy();
      cliServer.close();
      closing.abort();
      await ended;
      extensionHosts.end();
    },
  };
}

const portOf = (server: Server) => (server.address() as AddressInfo).port;

function prepareFiles(given: Pick<SuiteConfig, "port" | "cliPort" | "home">): HostFiles {
  const scratch = temporaryFolder();
  const files = {
    extension: checkout,
    workspace: join(scratch, "suite.code-workspace"),
    bundle: join(scratch, "suite.js"),
  };
  mkdirSync(join(scratch, "start"));
  writeFileSync(files.workspace, JSON.stringify({ folders: [{ path: "start" }] }));
  const config: SuiteConfig = {
    ...given,
    scratch,
    sample: sampleWorkspace(),
    cliPath: join(checkout, "dist/cli.js"),
    nodePath: process.execPath,
  };
  bundleForEditor(join(checkout, "test/editor/host/index.ts"), files.bundle, { HOLDFAST_SUITE: config });
  return files;
}
