import { mkdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { HoldfastError, messageOf } from "../../core/base/errors";
import { enforceSize, LIMITS } from "../../core/base/limits";
import { objectionToReplacing, type ExportOptions } from "../../core/features/export/jsonl";
import { codeOf, lstat, storageError, writeAtomically } from "../../disk/files";
import { decodeText } from "./decode";
import { refuseJournal } from "./export-files";
import { GitCommands } from "../git/git";
import type { Session } from "../session";

interface Named {
  path: string;
  text: string;
}

/** Tells the paths that the user named apart: memories in JSON, rule files in the workspace, and those outside it. */
export function sortImports(session: Session, absolutePaths: string[]) {
  const sorted = { json: [] as Named[], outside: [] as (Named & { folder: string })[], paths: [] as string[] };
  for (const absolutePath of absolutePaths) {
    const path = session.files.relative(absolutePath);
    const isFolder = path !== undefined && session.files.kindOf(path) === "folder";
    const file = isFolder ? undefined : readImport(session, absolutePath);
    const isRules =
      /\.(md|mdc|mdx|markdown|tour)$|rules$/i.test(absolutePath) ||
      (!/\.(jsonl?|ndjson)$/i.test(absolutePath) && !/^\s*[[{]/.test(file?.text ?? ""));
    if (file && !isRules) sorted.json.push(file);
    else if (file && (path === undefined || session.files.realPath(path) === undefined))
      sorted.outside.push({ ...file, folder: dirname(absolutePath) });
    else sorted.paths.push(`./${path ?? ""}`);
  }
  return sorted;
}

/** Reads a file that the user named for import. Provenance gets no path from outside the workspace. */
export function readImport(session: Session, absolutePath: string): Named {
  const path = session.files.relative(absolutePath) ?? basename(absolutePath);
  try {
    const stats = statSync(absolutePath);
    if (stats.isDirectory()) throw new HoldfastError("invalid", `${absolutePath} is a folder, where a file is needed.`);
    enforceSize(path, stats.size, LIMITS.importBytes);
    return { path, text: decodeText(readFileSync(absolutePath)) };
  } catch (error) {
    if (error instanceof HoldfastError) throw error;
    const cause = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new HoldfastError("not-found", `Could not read ${absolutePath}: ${cause}.`);
  }
}

/** Writes an export, but not over another kind of file, and not with private memories where a commit could take it. */
export function writeExport(session: Session, absolutePath: string, options: ExportOptions): { count: number } {
  const { text, count } = session.perform("exportJsonl", options);
  const folder = dirname(absolutePath);
  try {
    const existing = lstat(absolutePath);
    const objection =
      existing &&
      (existing.isFile() ? objectionToReplacing(readFileSync(absolutePath, "utf8"), options, count) : "is not a file");
    if (objection) throw new HoldfastError("invalid", `${absolutePath} exists and ${objection}, so it was left alone.`);
    refuseJournal(session.files.relative(absolutePath));
    mkdirSync(folder, { recursive: true });
    if (options.includePrivate && new GitCommands(folder, true).couldCommit(absolutePath)) {
      throw new HoldfastError(
        "invalid",
        `Private memories in ${absolutePath} could be committed. Choose a path outside the repository, or one that git ignores.`,
      );
    }
    writeAtomically(absolutePath, text, folder, true);
    return { count };
  } catch (error) {
    throw storageError(folder, error);
  }
}
