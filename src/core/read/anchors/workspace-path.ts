import { posix } from "node:path";
import { ABSOLUTE_PATH, outsideWorkspace } from "../../model/anchors/path";
import type { WorkspaceFiles } from "../../ports/files";

/**
 * The workspace-relative path for some input, with `/` and without a trailing one; "" is the workspace itself. A
 * relative path starts at `from`, the user's current folder, unless it exists only at the workspace root.
 */
export function workspacePath(files: WorkspaceFiles, input: string, from = ""): string {
  const written = input.replaceAll("\\", "/");
  const exists = (path: string) => files.kindOf(files.spellingOf(path));
  const first = written.split("/")[0] ?? "";
  const meansRoot = !/^\.\.?$/.test(first) && !exists(posix.join(from, first)) && exists(first);
  const resolved = ABSOLUTE_PATH.test(written) ? files.relative(written) : posix.join(meansRoot ? "" : from, written);
  if (resolved === undefined || resolved === ".." || resolved.startsWith("../")) throw outsideWorkspace(input);
  const path = resolved.replace(/\/+$/, "");
  return path === "." ? "" : files.spellingOf(path);
}
