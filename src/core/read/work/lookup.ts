import { HoldfastError } from "../../base/errors";
import { compareText } from "../../base/lists";
import type { WorkRecord } from "../../model/fold/work-record";
import { DEFAULT_PROJECT_ID, shortId } from "../../model/memories/vocabulary";
import { WORK_KINDS, type WorkKind } from "../../model/work/fields";
import type { Ports } from "../../ports/workspace";

/** By id, a prefix of one, or the whole name in any letter case. */
export function findWork(workspace: Ports<"work">, text: string, ...kinds: WorkKind[]): WorkRecord {
  const wanted = text.trim().normalize("NFC").toLowerCase();
  const exact = /^[0-9a-f]{32}$/.test(wanted) ? liveWork(workspace, wanted) : undefined;
  const all = (exact ? [exact] : workspace.work.all()).filter(
    ({ kind, id }) => (kinds.length === 0 || kinds.includes(kind)) && id !== DEFAULT_PROJECT_ID,
  );
  const named = all.filter(({ fields }) => fields.name.toLowerCase() === wanted);
  const [found, other] = named.length > 0 ? named : all.filter(({ id }) => wanted !== "" && id.startsWith(wanted));
  const what = kinds.join(" or ") || "project, milestone or task";
  if (!found)
    throw new HoldfastError("not-found", `No ${what} has the id or name ${JSON.stringify(text.slice(0, 60))}.`);
  if (other)
    throw new HoldfastError(
      "invalid",
      `"${text}" is ambiguous (${shortId(found.id)}, ${shortId(other.id)}). Give ${named.length > 0 ? "its" : "more of the"} id.`,
    );
  return found;
}

/** The task that is named, or else the current one. */
export function findTask(workspace: Ports<"currentTask" | "work">, text?: string): WorkRecord {
  const task = text === undefined ? currentTask(workspace) : findWork(workspace, text, "task");
  if (task) return task;
  throw new HoldfastError("not-found", "There is no current task. Name one.");
}

/** It is none while the task is closed, or is not on this branch. */
export function currentTask(workspace: Ports<"currentTask" | "work">): WorkRecord | undefined {
  const task = liveWork(workspace, workspace.currentTask.read());
  return task && isOpen(task) ? task : undefined;
}

export function liveWork(workspace: Ports<"work">, id?: string | null): WorkRecord | undefined {
  const record = id ? workspace.work.get(id) : undefined;
  return record?.deletions.length === 0 ? record : undefined;
}

export function isOpen({ fields }: WorkRecord): boolean {
  return fields.status !== "done" && fields.status !== "cancelled";
}

/** An agent's draft is in the personal journal without being private. */
export function isPrivate({ draft, journal }: WorkRecord): boolean {
  return draft?.private ?? journal === "personal";
}

/** Projects, then milestones, then tasks, each oldest first. */
export function compareWork(a: WorkRecord, b: WorkRecord): number {
  return WORK_KINDS.indexOf(a.kind) - WORK_KINDS.indexOf(b.kind) || compareText(a.createdAt + a.id, b.createdAt + b.id);
}

/** The shortest way from one of these tasks to the target, along what each depends on. */
export function dependencyPath(tasks: Map<string, WorkRecord>, from: string[], target: string): string[] | undefined {
  const paths = new Map(from.map((id) => [id, [id]]));
  for (const [id, path] of paths) {
    if (id === target) return path;
    for (const next of tasks.get(id)?.dependsOn ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return undefined;
}

/** Nearest first. It ends where a merge has left a parent deleted, or two tasks inside each other. */
export function ancestorsOf(workspace: Ports<"work">, record: WorkRecord): WorkRecord[] {
  const line = new Map([[record.id, record]]);
  for (const { fields } of line.values()) {
    const parent = liveWork(workspace, fields.parent);
    if (parent && !line.has(parent.id)) line.set(parent.id, parent);
  }
  return [...line.values()].slice(1);
}

export function descendantsOf(workspace: Ports<"work">, { id }: WorkRecord): WorkRecord[] {
  const all = workspace.work.all();
  const ids = new Set([id]);
  for (const parent of ids) for (const each of all) if (each.fields.parent === parent) ids.add(each.id);
  return all.filter((each) => each.id !== id && ids.has(each.id)).sort(compareWork);
}

export function projectOf(workspace: Ports<"work">, record: WorkRecord): WorkRecord | undefined {
  return ancestorsOf(workspace, record).find(({ kind }) => kind === "project");
}

/** A shared change must not name what is personal. */
export function refusePersonal(record: WorkRecord): void {
  if (record.journal === "shared") return;
  const cause = isPrivate(record) ? "is private" : "is an agent's, and waits for approval";
  throw new HoldfastError(
    "invalid",
    `The ${record.kind} ${shortId(record.id)} ${cause}, so nothing shared can refer to it.`,
  );
}
