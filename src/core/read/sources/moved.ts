import { type Moved, readMoved, type Whole, withMovedSections } from "../../analysis/rules/moved";
import { isMovedPath } from "../../analysis/rules/moved-path";
import { pointersIn } from "../../analysis/rules/pointers";
import type { Anchor } from "../../model/anchors/anchor";
import { hasWildcard } from "../../model/anchors/glob";
import { matchingAnchors } from "../../model/anchors/match";
import type { WorkspaceFiles } from "../../ports/files";
import type { Problem } from "../../ports/store";
import type { Ports } from "../../ports/workspace";

/** The files to which a rule file points. */
export function movedFrom(files: WorkspaceFiles, origin: string): string[] {
  return pointersIn(origin, files.read(origin) ?? "").map(({ path }) => path);
}

/** A rule file as it reads with its moved sections in place. */
export function readWhole(files: WorkspaceFiles, origin: string): Whole {
  return withMovedSections(origin, files.read(origin) ?? "", (path) => files.read(path));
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

/** A scope, with the places to which git says that its files were renamed. */
export function withRenamed({ files, git }: Ports<"files" | "git">, scope: string[]): string[] {
  const gone = scope.filter((place) => !hasWildcard(place) && !files.kindOf(place));
  const renames = gone.length > 0 ? [...git.renames(gone), ...git.uncommitted().renamed] : [];
  const added = gone.flatMap((place) =>
    renames.flatMap(([from, to]) => {
      if (place.endsWith("/") ? !from.startsWith(place) : from !== place) return [];
      const inside = from.slice(place.length);
      return (inside && to.endsWith(`/${inside}`) && to.slice(0, -inside.length)) || to;
    }),
  );
  return [...new Set([...added, ...scope])];
}

export function hasFilesIn(files: WorkspaceFiles, scope: string[]): boolean {
  const anchors = anchorsOfScope(scope);
  return files.list().some((file) => matchingAnchors(anchors, file, files.ignoreCase).length > 0);
}

export function anchorsOfScope(scope: string[]): Anchor[] {
  return scope.map((path) => ({ kind: hasWildcard(path) ? "glob" : path.endsWith("/") ? "folder" : "path", path }));
}

/** The moved sections whose code has gone or moved. */
export function scopeProblems(workspace: Ports<"files" | "sources">): Problem[] {
  const message = "No file is in its scope. Correct the scope at its top, and the line that points to it.";
  return movedSections(workspace).flatMap(({ path, scope }) =>
    hasFilesIn(workspace.files, scope) ? [] : { kind: "scope" as const, path, message },
  );
}
