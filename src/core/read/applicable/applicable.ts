import { posix } from "node:path";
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
import { pointsTo } from "../relevance/file-signals";
import { NEARNESS, nearnessOf, type Placed, type Scope } from "../relevance/order";
import { rank } from "../relevance/score";
import type { TreeTies } from "../relevance/ties";
import { currentTask, projectOf } from "../work/lookup";
import { contributions, type ModuleQuery } from "./modules";

export interface Applicable extends Memory {
  reasons: string[];
  /** The most specific way in which it applies. */
  scope: Scope;
  /** The anchors through which it applies. */
  matched: Anchor[];
  /** The first module that contributes it. */
  module?: string;
  /** Whether that module has it pinned. */
  isPinned?: true;
  /** The names in its text that stand for the file, or for what the file declares. */
  named?: string[];
}

export type Applying = Placed<Applicable>;

export interface FileQuery extends ModuleQuery {
  /** The folder that a relative path starts from. */
  from?: string;
  /** The id of the task in hand, if that is not the current one. */
  task?: string;
}

export type FilePorts = PresentPorts & Ports<"currentTask" | "modules" | "search" | "work">;

const MAX_NAMES_IN_REASONS = 2;

const projectWide = new WeakMap<object, StoredMemory[]>();

/** The memories that apply to a file, most important first. Without a file, those that apply anywhere. */
export function memoriesFor(workspace: FilePorts, query: FileQuery): { memories: Applicable[] } {
  return { memories: rankedFor(workspace, query).map(({ memory }) => memory) };
}

/** Like `memoriesFor`, with what orders each. One that its text brings forward says so first. */
export function rankedFor(workspace: FilePorts, query: FileQuery, ties?: TreeTies) {
  const files = query.file === undefined ? [] : [fileOrFolder(workspace, query.file, query.from)];
  const ranked = rank(workspace, applicableTo(workspace, query, true), { files }, ties);
  for (const { memory, nearness, signals } of ranked) {
    const reason = signals.find(({ evidence }) => evidence)?.reason;
    if (reason && nearness > NEARNESS.mention) memory.reasons.unshift(reason);
  }
  return ranked;
}

/**
 * Following anchors reads the working tree. Without `followsAll` it is done only for the file's own memories.
 * The project-wide memories that are `known` from another file are left out, unless they name this one.
 */
function applicableTo(
  workspace: FilePorts,
  query: FileQuery,
  followsAll: boolean,
  known?: Map<string, Applying>,
): Applying[] {
  const { files } = workspace;
  const file = query.file === undefined ? undefined : fileOrFolder(workspace, query.file, query.from);
  const task = query.task === undefined ? currentTask(workspace) : workspace.work.get(query.task);
  const project = task && projectOf(workspace, task);
  const stage = query.stage ?? task?.fields.stage;
  const existing = file !== undefined && files.kindOf(file) ? file : undefined;
  if (file !== undefined) files.check([file]);
  if (file !== undefined && !followsAll) workspace.names.update();
  const found = new Map<string, Applying>();
  const place = ({ id, ageKey = "" }: StoredMemory, memory: Applicable, nearness: number) =>
    cached(found, id, () => ({ memory, nearness, ageKey }));
  const include = (row: StoredMemory, scope: "module" | "project", reason: string) => {
    const presented = () => (followsAll ? presentFollowed(workspace, row, existing) : present(workspace, row));
    const entry =
      found.get(row.id) ??
      place(row, Object.assign(presented(), { reasons: new Array<string>(), scope, matched: [] }), NEARNESS[scope]);
    entry.memory.reasons.push(reason);
    return entry;
  };

  const anchored: StoredMemory[] = [];
  for (const row of file === undefined ? [] : candidatesFor(workspace, file)) {
    const memory = presentFollowed(workspace, row, existing);
    const matched = matchingAnchors(memory.anchors, file ?? "", files.ignoreCase).sort(
      (a, b) => nearnessOf(a) - nearnessOf(b),
    );
    if (!matched[0]) continue;
    anchored.push(row);
    place(
      row,
      Object.assign(memory, { reasons: matched.map(reasonFor), scope: scopeOf(matched[0]), matched }),
      nearnessOf(matched[0]),
    );
  }
  for (const { memory, module, reason, rank, pin } of contributions(workspace, { ...query, stage, file }, anchored)) {
    const entry = include(memory, "module", reason);
    if (entry.memory.module !== undefined && (entry.pin !== undefined || pin === undefined)) continue;
    Object.assign(entry, { module: rank, pin });
    Object.assign(entry.memory, { module }, pin !== undefined && { isPinned: true });
  }
  for (const memory of projectWideMemories(workspace)) {
    const other = known?.get(memory.id)?.memory;
    if (other && !found.has(memory.id) && !other.mentions?.some(({ paths }) => paths.includes(file ?? ""))) continue;
    if (!memory.project) include(memory, "project", "applies project-wide");
    else if (memory.project === project?.id) include(memory, "project", `is for the project ${project.fields.name}`);
  }

  const all = [...found.values()].map(({ memory }) => memory);
  const applying = inForce(all, task && { project: project?.id }).flatMap(({ id }) => found.get(id) ?? []);
  for (const entry of file === undefined ? [] : applying) addMentions(entry, file ?? "");
  return applying;
}

/** Those that hold now. With a task in hand, another project's do not. */
export function inForce<T extends Memory>(memories: T[], task?: { project?: string }): T[] {
  const holds = ({ status, expired, project }: T) =>
    !expired && !(task && project && project !== task.project) && (status === "active" || status === "stable");
  return withoutOldValues(memories.filter(holds));
}

function addMentions(entry: Applying, file: string): void {
  const { memory } = entry;
  const mentions = memory.mentions?.filter((mention) => pointsTo(mention, file)) ?? [];
  if (mentions.length === 0) return;
  memory.named = mentions.map(({ name }) => name);
  entry.nearness = Math.min(entry.nearness, NEARNESS.mention);
  const reasons = mentions
    .slice(0, MAX_NAMES_IN_REASONS)
    .map(({ name, kind, state }) =>
      kind === "path"
        ? `names ${name}`
        : `names ${name}, which ${posix.basename(file)} ${state === "fresh" ? "declares" : "declared"}`,
    );
  memory.reasons.splice(entry.nearness < NEARNESS.mention ? 1 : 0, 0, ...reasons);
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
export function fileOrFolder({ files }: Ports<"files">, input: string, from?: string): string {
  const path = workspacePath(files, input, from);
  return path === "" ? "*" : files.kindOf(path) === "folder" ? `${path}/*` : path;
}

function scopeOf(anchor: Anchor): Scope {
  return isInFile(anchor) ? "lines" : anchor.kind === "path" ? "file" : "glob";
}

export function reasonFor(anchor: Anchor): string {
  if (isExclusion(anchor)) return `applies to all files but ${anchor.path.slice(1)}`;
  const { path, startLine, endLine, symbol } = anchor;
  if (anchor.state === "missing" && isInFile(anchor)) return `was on ${formatAnchor(anchor)}`;
  // A narrow view cuts the end off, so the place in the file comes before the file.
  if (symbol !== undefined) return `on ${symbol} in ${path}`;
  if (startLine !== undefined)
    return `on ${startLine === endLine ? `line ${startLine}` : `lines ${startLine}-${endLine ?? ""}`} of ${path}`;
  return `${anchor.kind === "glob" ? "matches" : "anchored to"} ${formatAnchor(anchor)}`;
}

/** What applies to any of some files, each memory once, in no order. Only the files' own memories have their anchors followed. */
export function applicableToAny(workspace: FilePorts, queries: FileQuery[]): (Applying & { files: string[] })[] {
  const merged = new Map<string, Applying & { files: string[] }>();
  for (const [place, query] of queries.entries()) {
    const files = query.file === undefined ? [] : [fileOrFolder(workspace, query.file, query.from)];
    for (const entry of applicableTo(workspace, query, false, place > 0 ? merged : undefined)) {
      const first = merged.get(entry.memory.id);
      const nearer = !first || entry.nearness < first.nearness ? Object.assign(entry, { files }) : first;
      if (first && first.memory !== entry.memory) {
        nearer.memory.reasons = [
          ...new Set([...nearer.memory.reasons, ...first.memory.reasons, ...entry.memory.reasons]),
        ];
        if (first.memory.named ?? entry.memory.named) nearer.memory.named ??= first.memory.named ?? entry.memory.named;
      }
      merged.set(entry.memory.id, nearer);
    }
  }
  return [...merged.values()];
}
