import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";

export interface BrowserProgram {
  path: string;
  /** Variables without which it does not start. */
  env?: Record<string, string>;
}

const INSTALL_TIMEOUT = 10 * 60_000;

/** Runs a program to its end and returns its output; a failure throws with the last of what it printed. */
export function runProgram(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const result = spawnSync(program, args, { timeout: INSTALL_TIMEOUT, ...options, encoding: "utf8" });
  if (result.status === 0) return result.stdout;
  const detail = result.error?.message ?? `${result.stdout}${result.stderr}`.trim().slice(-1500);
  throw new Error(`${program} failed: ${detail}`);
}

export function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Unsets what an editor's terminal exports, which would make a new editor defer to the old one or start as Node. */
export function editorEnvironment(): NodeJS.ProcessEnv {
  const inherited = /^(VSCODE_|CODE_SERVER_|ELECTRON_RUN_AS_NODE$|PORT$)/;
  return Object.fromEntries(
    Object.entries(process.env).map(([name, value]) => [name, inherited.test(name) ? undefined : value]),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
