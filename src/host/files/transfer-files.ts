import { chmodSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { HoldfastError, messageOf } from "../../core/base/errors";
import { enforceSize, LIMITS } from "../../core/base/limits";
import type { WorkspaceFiles } from "../../core/ports/files";
import type { TransferFiles } from "../../core/ports/transfer";
import { codeOf, lstat, makeFolder, namesIn, writeAtomically, writingTo } from "../../disk/files";
import { GitCommands } from "../git/git";
import { decodeText } from "./decode";
import { refuseJournal, writePage, writeRuleFiles } from "./export-files";

export function transferFiles(files: WorkspaceFiles): TransferFiles {
  return {
    read: (absolutePath) => readImport(files, absolutePath).text,
    writeRuleFiles: (...given) => writeRuleFiles(files.root, ...given),
    writePage: (...given) => writePage(files.root, ...given),
    replaceText: (...given) => replaceText(files, ...given),
    createFile: (path, text) => createFile(files.root, path, text),
    removeFile: (path) => removeFile(files.root, path),
    writeJsonl: (...given) => writeJsonl(files, ...given),
  };
}

/** Reads a file that the user named. The path that it returns is only a name for a file outside the workspace. */
export function readImport(files: WorkspaceFiles, absolutePath: string): { path: string; text: string } {
  const path = files.relative(absolutePath) ?? basename(absolutePath);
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

function replaceText(files: WorkspaceFiles, ...[path, change]: Parameters<TransferFiles["replaceText"]>): boolean {
  const real = files.realPath(path);
  if (real === undefined) return false;
  const absolute = join(files.root, real);
  return writingTo(path, () => {
    const bytes = readFileSync(absolute);
    const mark = ["", "\uFEFF"].find((each) => bytes.equals(Buffer.from(each + change.before)));
    if (mark === undefined) return false;
    const { mode } = statSync(absolute);
    writeAtomically(absolute, mark + change.after, dirname(absolute), true);
    chmodSync(absolute, mode);
    return true;
  });
}

function createFile(root: string, path: string, text: string): void {
  const absolute = join(root, path);
  if (lstat(absolute)) throw new HoldfastError("invalid", `${path} is in the way.`);
  if (new GitCommands(root, true).isIgnored(path))
    throw new HoldfastError("invalid", `Git ignores ${path}, so your team would not get it.`);
  writingTo(dirname(path), () => {
    makeFolder(root, dirname(absolute));
    writeAtomically(absolute, text, dirname(absolute), true);
  });
}

function removeFile(root: string, path: string): void {
  const folder = dirname(join(root, path));
  writingTo(dirname(path), () => {
    rmSync(join(root, path), { force: true });
    if (lstat(folder)?.isDirectory() && namesIn(folder).length === 0) rmdirSync(folder);
  });
}

/** Writes an export, but not over another kind of file, and not with private memories where a commit could take it. */
function writeJsonl(
  files: WorkspaceFiles,
  ...[absolutePath, text, options]: Parameters<TransferFiles["writeJsonl"]>
): void {
  const folder = dirname(absolutePath);
  writingTo(folder, () => {
    const existing = lstat(absolutePath);
    const reason =
      existing && (existing.isFile() ? options.reasonToKeep(readFileSync(absolutePath, "utf8")) : "is not a file");
    if (reason) throw new HoldfastError("invalid", `${absolutePath} exists and ${reason}, so it was left alone.`);
    refuseJournal(files.relative(absolutePath));
    mkdirSync(folder, { recursive: true });
    if (options.isPrivate && new GitCommands(folder, true).couldCommit(absolutePath)) {
      throw new HoldfastError(
        "invalid",
        `Private memories in ${absolutePath} could be committed. Choose a path outside the repository, or one that git ignores.`,
      );
    }
    writeAtomically(absolutePath, text, folder, true);
  });
}
