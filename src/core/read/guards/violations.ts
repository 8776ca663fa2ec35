import { LIMITS } from "../../base/limits";
import { compareText, distinct } from "../../base/lists";
import { formatAnchor } from "../../model/anchors/anchor";
import { rootFolderOf } from "../../model/anchors/glob";
import type { Guard } from "../../model/memories/guard";
import { shortId } from "../../model/memories/vocabulary";
import type { WorkspaceFiles } from "../../ports/files";
import type { GuardPorts, Ports } from "../../ports/workspace";
import { workspacePath } from "../anchors/workspace-path";
import { changedAlone, isChangeWith } from "./change-with";
import { type Guarded, guardsInForce, onFiles } from "./guarded";
import { addedBy, type Findings, type Revision } from "./new-violations";
import { changedProtected, isProtection, protecting } from "./protection";
import { scan, type Scanned, textsOf, type Unchecked } from "./scan";

const NOTHING: Findings = { violations: [], unchecked: [], waivers: [] };

/** What breaks some guards in the working tree. With a `base` commit, only what that commit did not have. */
export function findViolations(workspace: GuardPorts, guarded: Guarded[], base?: string): Findings {
  const { files, git } = workspace;
  const all = onFiles(guarded);
  const lost = { unchecked: lostScopes(guarded) };
  if (all.length === 0) return merged(lost);
  if (base !== undefined) {
    const revisions = revisionsSince(workspace, all, base);
    const inChange = [changedProtected(all, revisions), changedAlone(workspace, all, base)];
    return merged(lost, addedBy(workspace, all, revisions), ...inChange);
  }
  const inFiles = merged(
    lost,
    findingsOf(scan(workspace, textsOf(workspace, all, reporting(workspace, files.list())))),
  );
  const onChanges = all.filter(({ memory }) => memory.guards.some(isAboutChanges));
  if (onChanges.length === 0) return inFiles;
  const head = git.lastCommit();
  if (head) {
    const revisions = revisionsSince(workspace, onChanges, head);
    return merged(inFiles, changedProtected(onChanges, revisions), changedAlone(workspace, onChanges, head));
  }
  const reason = "A guard is about changes to it, but there is no git repository to tell whether it has changed.";
  const paths = files.list().filter((path) => onChanges.some((each) => each.covers(path)));
  return merged(inFiles, { unchecked: paths.map((path) => ({ path, reason })) });
}

export function isAboutChanges(guard: Guard): boolean {
  return isProtection(guard) || isChangeWith(guard);
}

/** A memory's own missing anchors fail `check`. A guard's would otherwise leave it covering nothing, unnoticed. */
function lostScopes(all: Guarded[]): Unchecked[] {
  return all.flatMap(({ memory, places, hasOwnScope }) =>
    places
      .filter(({ stored, now }) => hasOwnScope && stored.snapshot !== undefined && now.state === "missing")
      .map(({ stored }) => ({
        path: stored.kind === "glob" ? rootFolderOf(stored.path) : stored.path,
        reason: `A guard of ${shortId(memory.id)} covers ${formatAnchor(stored)}, which is missing. Remove the guard, and add it with another scope.`,
      })),
  );
}

/** What breaks the guards in one file, as an editor shows it. A protected file is compared with the last commit. */
export function violationsInFile(workspace: GuardPorts, { file }: { file: string }): Findings & { hasGuards: boolean } {
  const { files, git } = workspace;
  const all = onFiles(guardsInForce(workspace));
  if (all.length === 0) return { ...NOTHING, hasGuards: false };
  const path = workspacePath(files, file);
  if (!isGuardable(workspace, all, path)) return { ...NOTHING, hasGuards: true };
  const head = protecting(all, path).length > 0 ? git.lastCommit() : undefined;
  const before = head === undefined ? undefined : git.textsAt(head, [path]).get(path);
  const after = before === undefined ? "" : files.inspect(path, LIMITS.guardedFileBytes);
  const changed = changedProtected(all, typeof after === "string" ? [{ path, before, after }] : []);
  return { ...merged(findingsOf(scan(workspace, textsOf(workspace, all, [path]))), changed), hasGuards: true };
}

/** What some edits that are not yet made would add. A file is protected as the first of the base commits has it. */
export function violationsOfEdits(
  workspace: GuardPorts,
  all: Guarded[],
  edits: Revision[],
  bases: () => string[],
): Findings {
  const revisions = withLinks(workspace.files, edits).filter(({ path }) => isGuardable(workspace, all, path));
  const paths = revisions.map(({ path }) => path).filter((path) => protecting(all, path).length > 0);
  const committed = new Map(
    (paths.length > 0 ? bases() : []).toReversed().flatMap((base) => [...workspace.git.textsAt(base, paths)]),
  );
  const againstCommit = revisions.map((revision) => ({ ...revision, before: committed.get(revision.path) }));
  return merged(addedBy(workspace, all, revisions), changedProtected(all, againstCommit));
}

/** The store's own files and those that git ignores are outside every guard. */
function isGuardable({ files, git }: Ports<"files" | "git">, all: Guarded[], path: string): boolean {
  if (path.split("/").includes(".holdfast") || !all.some((each) => each.covered(path))) return false;
  return files.list().includes(path) || !git.isIgnored(path);
}

function revisionsSince({ files, git }: Ports<"files" | "git">, all: Guarded[], base: string): Revision[] {
  const isCovered = (path: string) =>
    all.some((each) => (files.isRepository(path) ? each.mayCoverIn(path) : each.covered(path)));
  const paths = [...new Set(git.touchedSince(base))].filter((path) =>
    [path, ...(files.links().get(path) ?? [])].some(isCovered),
  );
  const before = git.textsAt(base, paths);
  const revisions = paths.map((path) => ({
    path,
    before: before.get(path),
    after: files.inspect(path, LIMITS.guardedFileBytes),
  }));
  return withLinks(files, revisions);
}

/** A change to a file is also one to each link that leads to it. */
function withLinks(files: WorkspaceFiles, revisions: Revision[]): Revision[] {
  const throughLinks = revisions.flatMap((revision) =>
    (files.links().get(revision.path) ?? []).map((path) => ({ ...revision, path })),
  );
  return distinct([...revisions, ...throughLinks], ({ path }) => path);
}

function* reporting(workspace: Ports<"progress">, paths: string[]): Generator<string> {
  for (const [done, path] of paths.entries()) {
    workspace.progress("checking guards", done, paths.length);
    yield path;
  }
}

export function findingsOf(scanned: Iterable<Scanned>): Findings {
  const all = [...scanned];
  return {
    violations: all.flatMap(({ matches }) => matches.map(({ violation }) => violation)),
    unchecked: all.flatMap(({ unchecked }) => unchecked),
    waivers: all.flatMap(({ waivers }) => waivers),
  };
}

/** Two guards of one memory can match the same code, which is one violation. Two things that a file lacks are two. */
export function merged(...parts: Partial<Findings>[]): Findings {
  const violations = parts.flatMap((part) => part.violations ?? []);
  return {
    violations: distinct(violations, ({ memoryId, path, line, column, guard: { kind, pattern } }) =>
      JSON.stringify([memoryId, line, column, path, !kind.startsWith("forbid") && [kind, pattern]]),
    ).sort((a, b) => compareText(a.path, b.path) || a.line - b.line || a.column - b.column),
    unchecked: parts.flatMap((part) => part.unchecked ?? []),
    waivers: distinct(
      parts.flatMap((part) => part.waivers ?? []),
      (waiver) => JSON.stringify(waiver),
    ),
  };
}
