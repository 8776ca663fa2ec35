import { spawn } from "node:child_process";
import { join } from "node:path";
import type { CodeServer } from "./find-code-server";
import { endGroupOnExit } from "./leftovers";
import { endGroup } from "./process-group";
import { profileArguments, type Profile } from "./profile";
import { editorEnvironment, runProgram } from "./programs";

const START_TIMEOUT = 60_000;

export interface ServerOptions {
  /** The folder that the bare address opens. */
  folder?: string;
  workspaceTrust?: boolean;
  /** Replaces the folder of the extensions that come with the editor. */
  builtInExtensions?: string;
  /** From VS Code 1.139, a window runs an extension's tests only with this. Older code-servers refuse it. */
  runsTests?: boolean;
  /** Extra variables, which reach the extension host. */
  env?: Record<string, string>;
}

export interface RunningServer {
  address: string;
  /** Settles with the server's last output when it ends, for whatever reason. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts code-server on a free port of the loopback address. It ends with this process at the latest. */
export async function startCodeServer(
  codeServer: CodeServer,
  profile: Profile,
  options: ServerOptions = {},
): Promise<RunningServer> {
  const args = [
    ...commonArguments(codeServer, profile),
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-proxy",
    "--disable-telemetry",
    "--disable-update-check",
    "--ignore-last-opened",
    ...(options.workspaceTrust ? [] : ["--disable-workspace-trust"]),
    ...(options.builtInExtensions ? [`--builtin-extensions-dir=${options.builtInExtensions}`] : []),
    ...(options.runsTests ? ["--vscode-option=enable-smoke-test-driver"] : []),
    ...(options.folder ? [options.folder] : []),
  ];
  // The server forks extension hosts that outlive it, so it gets a process group that can be ended whole.
  const child = spawn(codeServer.program, args, {
    detached: true,
    env: { ...environment(profile), ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
  });

  let output = "";
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message)).on("exit", () => resolve(output));
  });
  const group = child.pid;
  if (group === undefined) throw new Error(`code-server did not start: ${await ended}`);

  const release = endGroupOnExit(group);
  let stopping: Promise<void> | undefined;
  const stop = () => (stopping ??= endGroup(group).then(release));

  const listening = new Promise<number>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output = (output + text).slice(-4000);
        const port = /listening on http:\/\/127\.0\.0\.1:(\d+)\//.exec(output)?.[1];
        if (port) resolve(Number(port));
      });
    }
    void ended.then(() => reject(new Error(`code-server ended as it started:\n${output}`)));
    setTimeout(() => reject(new Error(`code-server did not start in time:\n${output}`)), START_TIMEOUT).unref();
  });

  try {
    const port = await listening;
    return { address: `http://127.0.0.1:${port}`, ended, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export function installVsix(codeServer: CodeServer, profile: Profile, vsix: string): void {
  const args = [...commonArguments(codeServer, profile), `--install-extension=${vsix}`];
  runProgram(codeServer.program, args, { env: environment(profile) });
}

/** Without its own config file, code-server would read or create the user's. */
function commonArguments(codeServer: CodeServer, profile: Profile): string[] {
  return [...codeServer.args, ...profileArguments(profile), `--config=${join(profile.root, "config.yaml")}`];
}

/** An empty gallery keeps the server from asking a marketplace about the installed extensions. */
function environment(profile: Profile): NodeJS.ProcessEnv {
  return {
    ...editorEnvironment(),
    EXTENSIONS_GALLERY: "{}",
    XDG_DATA_HOME: join(profile.root, "share"),
    XDG_CONFIG_HOME: join(profile.root, "config"),
  };
}
