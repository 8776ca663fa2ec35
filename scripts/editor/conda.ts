import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "./paths";
import { findOnPath, runProgram } from "./programs";

/** Installs a conda-forge package into the user's cache, once, and returns its prefix. `finish` may add to it. */
export function installFromConda(name: string, specification: string, finish?: (prefix: string) => void): string {
  const prefix = join(cacheFolder, name);
  // Written last, so that an interrupted installation is done again.
  const marker = join(prefix, ".complete");
  if (existsSync(marker)) return prefix;

  const micromamba = findOnPath("micromamba") ?? process.env.MAMBA_EXE;
  if (!micromamba) throw new Error(`Put micromamba on PATH, so that ${name} can be installed.`);

  console.error(`Installing ${name} into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(cacheFolder, { recursive: true });
  const source = ["--override-channels", "--channel", "conda-forge"];
  runProgram(micromamba, ["create", "--yes", "--quiet", "--prefix", prefix, ...source, specification]);
  finish?.(prefix);
  writeFileSync(marker, "");
  return prefix;
}
