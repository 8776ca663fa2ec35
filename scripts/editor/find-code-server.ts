import { mkdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installFromConda } from "./conda";
import { findOnPath, runProgram } from "./programs";

const PINNED_VERSION = "4.114.0";
/** VS Code 1.139, with Copilot Chat built in. Only npm has it. */
export const WITH_COPILOT = "4.139.1";

/** A program and the arguments that come before code-server's own. */
export interface CodeServer {
  program: string;
  args: string[];
}

/** Finds code-server or installs it, and throws with advice if neither works. */
export function findCodeServer(requested = process.env.HOLDFAST_CODE_SERVER_VERSION): CodeServer {
  if (process.platform === "win32") throw new Error("code-server does not run on Windows.");

  const onPath = requested ? undefined : findOnPath("code-server");
  if (onPath) return { program: onPath, args: [] };

  const prefix = install(requested || PINNED_VERSION);
  // The package's shell wrapper splits arguments at spaces and needs its own Node on PATH, so it is bypassed.
  return { program: join(prefix, "bin/node"), args: [join(prefix, "share/code-server/out/node/entry.js")] };
}

function install(version: string): string {
  if (!/^\d+\.\d+\.\d+$/.test(version)) {
    throw new Error(`HOLDFAST_CODE_SERVER_VERSION must look like ${PINNED_VERSION}, not "${version}".`);
  }
  const name = `code-server-${version}`;
  return version === WITH_COPILOT
    ? installFromConda(name, "nodejs=24", buildFromNpm)
    : installFromConda(name, `code-server=${version}`);
}

/** It compiles for about three minutes, and needs g++, make, Python and the Kerberos headers (Debian's libkrb5-dev). */
function buildFromNpm(prefix: string): void {
  const cwd = join(prefix, "share/code-server");
  // The variables that `npm run` sets would make npm install into this checkout.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|userconfig)$)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter),
    CPATH: join(prefix, "include"),
    npm_config_nodedir: prefix,
  };
  const archive = `code-server-${WITH_COPILOT}.tgz`;
  mkdirSync(cwd, { recursive: true });
  runProgram("npm", ["pack", "--silent", `code-server@${WITH_COPILOT}`], { cwd, env });
  runProgram("tar", ["--extract", "--strip-components=1", "--file", archive], { cwd });
  rmSync(join(cwd, archive));
  runProgram("npm", ["install", "--omit=dev", "--unsafe-perm"], { cwd, env });
}
