import { keysOfFile, PROJECT_WIDE_KEY } from "../../analysis/anchors/index-keys";
import { cached } from "../../base/cache";
import { distinct } from "../../base/lists";
import { type Anchor, formatAnchor, isExclusion, isInFile } from "../../model/anchors/anchor";
import { matchingAnchors } from "../../model/anchors/match";
import type { Memory, StoredMemory } from "../../model/memories/memory";
import type { FollowPorts, Ports, PresentPorts } from "../../ports/workspace";
import { workspacePath } from "../anchors/workspace-path";
import { possiblyMovedTo } from "../following/moved-here";
import { present, presentFollowed } from "../memories/present";
import { withoutOldValues } from "../memories/profile";
import { compareApplicable, type Scope, SCOPES } from "../relevance/order";
import { currentTask, projectOf } from "../work/lookup";
import { contributions, type Situation } from "./modules";

export interface Applicable extends Memory {
  reasons: string[];
  /** The most specific way in which it applies. */
  scope: Scope;
  /** The anchors through which it applies. */
  matched: Anchor[];
  /** The first module that contributes it. */
  module?: string;
}

export interface FileQuery extends Situation {
  /** The folder that a relative path starts from. */
  from?: string;
  /** The id of the task in hand, if that is not the current one. */
  task?: string;
}

const projectWide = new WeakMap<object, StoredMemory[]>();

/** The memories that apply to a file, most important first. Without a file, those that apply anywhere. */
export function memoriesFor(
  workspace: PresentPorts & FollowPorts & Ports<"currentTask" | "modules" | "work">,
  query: FileQuery,
): { memories: Applicable[] } {
  return { memories: applicableTo(workspace, query, true) };
}

/** Following anchors reads the working tree. Without `followsAll` it is done only for the file's own memories. */
export function applicableTo(
  workspace: PresentPorts & FollowPorts & Ports<"currentTask" | "modules" | "work">,
  query: FileQuery,
  followsAll: boolean,
): Applicable[] {
  const { files } = workspace;
  const file = query.file === undefined ? undefined : fileOrFolder(workspace, query.file, query.from);
  const task = query.task === undefined ? currentTask(workspace) : workspace.work.get(query.task);
  const project = task && projectOf(workspace, task);
  const stage = query.stage ?? task?.fields.stage;
  const found = new Map<string, Applicable>();
  const ranks = new Map<string, [number, number]>();
  const existing = file !== undefined && files.kindOf(file) ? file : undefined;
  const include = (memory: StoredMemory, scope: Scope, reasons: string[]) => {
    const entry: Applicable =
      found.get(memory.id) ??
      Object.assign(followsAll ? presentFollowed(workspace, memory, existing) : present(workspace, memory), {
        reasons: new Array<string>(),
        scope,
        matched: [],
      });
    entry.reasons.push(...reasons);
    found.set(memory.id, entry);
    return entry;
  };

  const anchored: StoredMemory[] = [];
  for (const row of file === undefined ? [] : candidatesFor(workspace, file)) {
    const memory = presentFollowed(workspace, row, existing);
    const matched = matchingAnchors(memory.anchors, file ?? "", files.ignoreCase).sort((a, b) => rankOf(a) - rankOf(b));
    if (!matched[0]) continue;
    anchored.push(row);
    found.set(row.id, Object.assign(memory, { reasons: matched.map(reasonFor), scope: scopeOf(matched[0]), matched }));
  }
  for (const { memory, module, reason, rank } of contributions(workspace, { ...query, stage, file }, anchored)) {
    const entry = include(memory, "module", [reason]);
    if (entry.scope === "module" && !entry.module) ranks.set(entry.id, rank);
    entry.module ??= module;
  }
  for (const memory of projectWideMemories(workspace)) {
    if (!memory.project) include(memory, "project", ["applies project-wide"]);
    else if (memory.project === project?.id) include(memory, "project", [`is for the project ${project.fields.name}`]);
  }

  const inForce = [...found.values()].filter(
    ({ status, expired, project: own }) =>
      !expired && !(task && own && own !== project?.id) && (status === "active" || status === "stable"),
  );
  return withoutOldValues(inForce).sort((a, b) => compareApplicable(a, b, ranks));
}

/**
 * The memories anchored to the file, and those whose code may have moved to it. The caller checks where each is now.
 */
function candidatesFor(workspace: FollowPorts & Ports<"memories">, file: string): StoredMemory[] {
  const { files } = workspace;
  const recorded = recordedOn(workspace, file, files.ignoreCase);
  const movedHere = possiblyMovedTo(workspace, file);
  return movedHere.length > 0 ? distinct([...recorded, ...movedHere], ({ id }) => id) : recorded;
}

function projectWideMemories(workspace: Ports<"anchors" | "fold">): StoredMemory[] {
  return cached(projectWide, workspace.fold.revision, () => workspace.anchors.memoriesWithKeys([PROJECT_WIDE_KEY]));
}

/** The current memories whose anchors, as they were written, match a file. */
export function recordedOn(workspace: Ports<"anchors">, file: string, ignoreCase: boolean): StoredMemory[] {
  return workspace.anchors
    .memoriesWithKeys(keysOfFile(file))
    .filter(({ anchors }) => matchingAnchors(anchors, file, ignoreCase).length > 0);
}

/** A folder stands for a file in it with no particular name. */
function fileOrFolder({ files }: Ports<"files">, input: string, from?: string): string {
  const path = workspacePath(files, input, from);
  return path === "" ? "*" : files.kindOf(path) === "folder" ? `${path}/*` : path;
}

function scopeOf(anchor: Anchor): Scope {
  return isInFile(anchor) ? "lines" : anchor.kind === "path" ? "file" : "glob";
}

function rankOf(anchor: Anchor): number {
  return SCOPES.indexOf(scopeOf(anchor));
}

function reasonFor(anchor: Anchor): string {
  if (isExclusion(anchor)) return `applies to all files but ${anchor.path.slice(1)}`;
  const { path, startLine, endLine, symbol } = anchor;
  if (anchor.state === "missing" && isInFile(anchor)) return `was on ${formatAnchor(anchor)}`;
  // A narrow view cuts the end off, so the place in the file comes before the file.
  if (symbol !== undefined) return `on ${symbol} in ${path}`;
  if (startLine !== undefined)
    return `on ${startLine === endLine ? `line ${startLine}` : `lines ${startLine}-${endLine ?? ""}`} of ${path}`;
  return `${anchor.kind === "glob" ? "matches" : "anchored to"} ${formatAnchor(anchor)}`;
}
