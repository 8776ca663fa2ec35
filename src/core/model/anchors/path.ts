import { posix } from "node:path";
import { HoldfastError } from "../../base/errors";
import { enforceLimit, LIMITS } from "../../base/limits";
import type { WorkspaceFiles } from "../../ports/workspace";

const ABSOLUTE = /^(\/|[a-z]:\/)/i;

/**
 * The workspace-relative path that a person means, with `/` and without a trailing one; "" is the workspace itself.
 * `from` is the folder that they stand in. A relative path starts there, unless only the workspace root has it.
 */
export function workspacePath(files: WorkspaceFiles, input: string, from = ""): string {
  const written = input.normalize("NFC").replaceAll("\\", "/");
  const first = written.split("/")[0] ?? "";
  const meansRoot = !/^\.\.?$/.test(first) && !files.kindOf(posix.join(from, first)) && files.kindOf(first);
  const resolved = ABSOLUTE.test(written) ? files.relative(written) : posix.join(meansRoot ? "" : from, written);
  if (resolved === undefined || resolved === ".." || resolved.startsWith("../")) throw outside(input);
  const path = resolved.replace(/\/+$/, "");
  return path === "." ? "" : path;
}

/** Refuses a path that is not in its stored form, or that leaves the workspace. */
export function checkPath(path: string): void {
  enforceLimit("An anchor", path.length, LIMITS.globLength, "characters");
  const segments = path.split("/");
  if (ABSOLUTE.test(path) || segments.includes("..")) throw outside(path);
  if (/[\p{Cc}\\]/u.test(path) || !path.isWellFormed() || segments.includes("") || segments.includes(".")) {
    throw new HoldfastError("invalid", `${JSON.stringify(path)} is not a usable path.`);
  }
}

/** The form in which two paths that differ only by letter case are equal. */
export function foldCase(path: string): string {
  // A capital sigma lowers differently at the end of a word, which a wildcard would make inconsistent.
  return path.toLowerCase().replaceAll("ς", "σ");
}

function outside(path: string): HoldfastError {
  return new HoldfastError("invalid", `${JSON.stringify(path)} is outside the workspace.`);
}
