import { HoldfastError } from "../../base/errors";
import { enforceLimit, LIMITS } from "../../base/limits";

export const ABSOLUTE_PATH = /^(\/|[a-z]:\/)/i;

/** Refuses a path that is not in its stored form, or that leaves the workspace. */
export function checkPath(path: string): void {
  enforceLimit("An anchor", path.length, LIMITS.globLength, "characters");
  const segments = path.split("/");
  if (ABSOLUTE_PATH.test(path) || segments.includes("..")) throw outsideWorkspace(path);
  if (/[\p{Cc}\\]/u.test(path) || !path.isWellFormed() || segments.includes("") || segments.includes(".")) {
    throw new HoldfastError("invalid", `${JSON.stringify(path)} is not a usable path.`);
  }
}

/** The form in which two paths that differ only by letter case or Unicode form are equal. */
export function foldCase(path: string): string {
  // A capital sigma lowers differently at the end of a word, which a wildcard would make inconsistent.
  return path.normalize("NFC").toLowerCase().replaceAll("ς", "σ");
}

export function outsideWorkspace(path: string): HoldfastError {
  return new HoldfastError("invalid", `${JSON.stringify(path)} is outside the workspace.`);
}

/** The folders above a path, outermost first, each with its `/`. */
export function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\/(?=.)/g), ({ index }) => path.slice(0, index + 1));
}
