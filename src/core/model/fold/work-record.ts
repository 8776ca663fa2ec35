import { compareText } from "../../base/lists";
import type { ChangeHeader, Entry, JournalName } from "../changes/change";
import { type Log, WORK_DEFAULTS, type WorkFields, type WorkKind } from "../work/fields";
import { named, notUndone } from "./entries";
import { compareEntries } from "./order";
import { foldRegisters, type Registers, sameValue } from "./registers";

/** A project, a milestone or a task. */
export interface WorkRecord extends Omit<Registers, "values"> {
  id: string;
  kind: WorkKind;
  journal: JournalName;
  /** An agent made it, and no person has approved it yet. `private` says whether it is to stay personal then. */
  draft?: { change: string; private: boolean };
  /** With the moves of agents that still wait for approval laid over them. */
  fields: WorkFields;
  files: string[];
  dependsOn: string[];
  /** Oldest first. */
  activity: Activity[];
  createdAt: string;
  updatedAt: string;
  /** `with` is the item whose deletion took this one along. */
  deletions: (ChangeHeader & { with?: string })[];
}

export interface Activity extends Omit<Log, "event"> {
  event: Log["event"] | "create" | "edit";
  time: string;
  author: string;
  agent?: string;
  /** The id of its change, while it waits in the personal journal for approval. */
  draft?: string;
}

export function foldWork(all: Entry[]): WorkRecord | undefined {
  if (!all.some(({ operation }) => operation.op === "work.create")) return undefined;
  // A draft counts no more once it is discarded, or approved and written afresh.
  const closed = new Set(named(all, "work.close").flatMap(({ operation }) => operation.drafts));
  const entries = all.filter(({ change }) => !closed.has(change.id)).sort(compareEntries);
  const creations = named(entries, "work.create");
  const first = creations.find(({ journal }) => journal === "shared") ?? creations[0];
  if (!first) return undefined;

  const own = entries.filter(({ journal }) => journal === first.journal);
  const writes = [...named(own, "work.create"), ...named(own, "work.update")];
  const { values, ...registers } = foldRegisters(
    writes.map(({ change, operation }) => ({
      change,
      values: operation.set ?? {},
      replaces: operation.op === "work.update" ? (operation.replaces ?? {}) : undefined,
    })),
  );
  const [files, dependsOn] = [new Set<string>(), new Set<string>()];
  for (const { operation } of writes) {
    const remove = operation.op === "work.update" ? operation.remove : undefined;
    remove?.files?.forEach((file) => files.delete(file));
    remove?.dependsOn?.forEach((id) => dependsOn.delete(id));
    operation.add?.files?.forEach((file) => files.add(file));
    operation.add?.dependsOn?.forEach((id) => dependsOn.add(id));
  }
  const logs = named(entries, "work.log");
  // An agent's move lapses if a person has moved the task or set its status since.
  const place = placeIn(registers.heads);
  const moves = logs.filter(({ operation }) => operation.draft && operation.stage && sameValue(operation.after, place));
  const move = moves.at(-1)?.operation;
  const { id, kind, set, draft } = first.operation;
  const feed = entries.flatMap((entry): [Entry, Activity][] => {
    const { operation } = entry;
    if (operation.op !== "work.log")
      return entry.journal === first.journal ? editOf(entry, logs).map((edit) => [entry, edit]) : [];
    const { event, text, stage, status, memory } = operation;
    if (!operation.draft || !stage || moves.some((each) => each.operation === operation))
      return [[entry, activityOf(entry, { event, text, stage, status, memory })]];
    // A move that has lapsed keeps its comment, as a note.
    return text ? [[entry, activityOf(entry, { event: "note", text })]] : [];
  });
  return {
    id,
    kind,
    journal: first.journal,
    draft: draft ? { change: first.change.id, private: first.operation.private === true } : undefined,
    fields: {
      ...WORK_DEFAULTS,
      name: set.name,
      ...values,
      ...(move && { stage: move.stage, status: move.status ?? "in_progress" }),
    },
    ...registers,
    files: [...files],
    dependsOn: [...dependsOn],
    activity: [activityOf(first, { event: "create" }), ...inOrder(feed)],
    createdAt: first.operation.origin?.time ?? first.change.time,
    updatedAt: (entries.at(-1) ?? first).change.time,
    deletions: notUndone(named(own, "work.delete"), named(own, "work.restore")).map(({ change, operation }) => ({
      ...change,
      with: operation.with,
    })),
  };
}

/** The changes that put a task where it is. An agent's move holds for as long as they do. */
export function placeIn({ stage = [], status = [] }: Registers["heads"]): string[] {
  return [...new Set([...stage, ...status])];
}

/**
 * Drafts and the two journals can only be merged by wall time. Each entry's time is capped by that of the later changes
 * in its journal, so a wrong clock cannot put an old plan after a new one.
 */
function inOrder(feed: [Entry, Activity][]): Activity[] {
  const latest: Partial<Record<JournalName, string>> = {};
  const notAfter = (time: string, bound = time) => (time < bound ? time : bound);
  return feed
    .toReversed()
    .map(([{ journal, change }, activity]) => {
      latest[journal] = notAfter(change.time, latest[journal]);
      return { activity, time: notAfter(activity.time, latest[journal]) };
    })
    .reverse()
    .sort((a, b) => compareText(a.time, b.time))
    .map(({ activity }) => activity);
}

function activityOf({ change, operation }: Entry, what: Pick<Activity, "event"> & Partial<Activity>): Activity {
  const { origin, draft } =
    operation.op === "work.log" || operation.op === "work.create" ? operation : { origin: undefined, draft: false };
  const who = origin ?? { time: change.time, author: change.author.name, agent: change.source.agent };
  return { ...what, ...who, draft: draft ? change.id : undefined };
}

/** A move has its own log entry, so an edit gets a line only if it set the stage or status by hand. */
function editOf(entry: Entry, logs: Entry[]): Activity[] {
  const { stage, status } = entry.operation.op === "work.update" ? (entry.operation.set ?? {}) : {};
  const isMove = logs.some(({ change }) => change.id === entry.change.id);
  return (stage ?? status) && !isMove ? [activityOf(entry, { event: "edit", stage, status })] : [];
}
