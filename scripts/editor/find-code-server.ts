import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "./paths";
import { findOnPath, runProgram } from "./programs";

const PINNED_VERSION = "4.114.0";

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
  const prefix = join(cacheFolder, `code-server-${version}`);
  // Written last, so that an interrupted installation is done again.
  const marker = join(prefix, ".complete");
  if (existsSync(marker)) return prefix;

  const micromamba = findOnPath("micromamba") ?? process.env.MAMBA_EXE;
  if (!micromamba) throw new Error(`Put code-server on PATH, or micromamba, which can install code-server ${version}.`);

  console.error(`Installing code-server ${version} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(cacheFolder, { recursive: true });
  const source = ["--override-channels", "--channel", "conda-forge"];
  runProgram(micromamba, ["create", "--yes", "--quiet", "--prefix", prefix, ...source, `code-server=${version}`]);
  writeFileSync(marker, "");
  return prefix;
}
