import { type Moved, pointersIn, readMoved } from "../../analysis/rules/moved";
import { isMovedPath } from "../../analysis/rules/moved-path";
import type { Anchor } from "../../model/anchors/anchor";
import { hasWildcard } from "../../model/anchors/glob";
import { matchingAnchors } from "../../model/anchors/match";
import type { WorkspaceFiles } from "../../ports/files";
import type { Problem } from "../../ports/store";
import type { Ports } from "../../ports/workspace";

/** The files to which a rule file points. */
export function movedFrom(files: WorkspaceFiles, origin: string): string[] {
  return [...pointersIn(origin, files.read(origin) ?? "").values()];
}

/** The one of some rule files that a moved file's rules belong to. */
export function originAmong<Source extends { path: string }>(
  files: WorkspaceFiles,
  sources: readonly Source[],
  path: string,
): Source | undefined {
  if (!isMovedPath(path) || !readMoved(files.read(path) ?? "")) return undefined;
  const pointing = sources.filter((source) => movedFrom(files, source.path).includes(path));
  return pointing.find((source) => files.realPath(source.path) === source.path) ?? pointing[0];
}

/** The followed files that hold a moved section, as they are saved. */
export function movedSections({ files, sources }: Ports<"files" | "sources">): (Moved & { path: string })[] {
  return sources.all().flatMap(({ path, followed }) => {
    const moved = followed && isMovedPath(path) && readMoved(files.asSaved(() => files.read(path)) ?? "");
    return moved ? { ...moved, path } : [];
  });
}

export function anchorsOfScope(scope: string[]): Anchor[] {
  return scope.map((path) => ({ kind: hasWildcard(path) ? "glob" : path.endsWith("/") ? "folder" : "path", path }));
}

/** The moved sections that no agent can be handed, as their code has gone or moved. */
export function scopeProblems(workspace: Ports<"files" | "sources">): Problem[] {
  const { files } = workspace;
  const message =
    "No file is in its scope, so no agent is handed it. Correct the scope at its top, and the line that points to it.";
  return movedSections(workspace).flatMap(({ path, scope }) => {
    const anchors = anchorsOfScope(scope);
    const hasFiles = files.list().some((file) => matchingAnchors(anchors, file, files.ignoreCase).length > 0);
    return hasFiles ? [] : { kind: "scope" as const, path, message };
  });
}
