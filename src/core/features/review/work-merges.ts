import { capitalize, oneLine, showValue } from "../../base/text/plain";
import { replacing } from "../../model/fold/registers";
import type { WorkRecord } from "../../model/fold/work-record";
import type { WorkFields } from "../../model/work/fields";
import type { Ports } from "../../ports/workspace";
import { dependencyPath, isOpen } from "../../read/work/lookup";
import { statusName } from "../work/describe";
import { itemId, type OpenItem, writing } from "./item";

/** What two branches did differently to projects, milestones and tasks. */
export function workMergeItems(workspace: Ports<"work">): OpenItem[] {
  const all = workspace.work.all();
  return [...cycleItems(all), ...all.flatMap((record) => editItems(workspace, record))];
}

/** A move writes the stage and the status together, so they are settled together. */
function editItems(
  workspace: Ports<"work">,
  { id, kind, journal, fields, heads, concurrentEdits }: WorkRecord,
): OpenItem[] {
  const editOf = (name: string) => concurrentEdits.find(({ field }) => field === name);
  const statuses = editOf("stage") && editOf("status")?.versions;
  const nameOf = (field: string) => field.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
  const show = ({ stage, status, parent, techStack, ...rest }: Partial<WorkFields>) =>
    [
      stage,
      status && statusName(status),
      parent !== undefined && (parent ? (workspace.work.get(parent)?.fields.name ?? parent) : "the workspace"),
      techStack?.join(", "),
      ...Object.values(rest).map(showValue),
    ]
      .filter(Boolean)
      .join(", ") || "nothing";
  return concurrentEdits
    .filter(({ field }) => field !== "status" || !statuses)
    .map(({ field, versions }) => ({
      id: itemId(id, field, ...versions.map(({ change }) => change.id)),
      kind: "concurrent-edit",
      priority: fields.priority,
      taskId: id,
      subject: `${capitalize(kind)} ${fields.name}`,
      summary: `Its ${nameOf(field)} was changed in ${versions.length} ways at once`,
      choices: versions.toReversed().map(({ value, change }, index) => {
        // A branch may have set the status in a later change than the stage.
        const others = new Set(versions.map((version) => version.change.id));
        const status =
          field === "stage" &&
          (statuses?.find((each) => each.change.id === change.id) ??
            statuses?.findLast((each) => !others.has(each.change.id)) ??
            statuses?.at(-1));
        const set = { [field]: value, ...(status && { status: status.value }) } as Partial<WorkFields>;
        const isInForce = index === 0 && (set.status ?? fields.status) === fields.status;
        return {
          label: show(set),
          detail: `by ${change.author.name}${isInForce ? ", in force now" : ""}`,
          take: writing(() => [
            { journal, operation: { op: "work.update", id, set, replaces: replacing(heads, Object.keys(set)) } },
          ]),
        };
      }),
    }));
}

/** Each branch refuses a cycle, and a merge can still close one, in which every task is blocked for ever. */
function cycleItems(all: WorkRecord[]): OpenItem[] {
  const tasks = new Map(all.filter((each) => each.dependsOn.length > 0 && isOpen(each)).map((each) => [each.id, each]));
  const listed = new Set<string>();
  return [...tasks.values()].flatMap((task): OpenItem[] => {
    const path = listed.has(task.id) ? undefined : dependencyPath(tasks, task.dependsOn, task.id);
    if (!path) return [];
    const members = path.flatMap((id) => tasks.get(id) ?? []);
    for (const { id } of members) listed.add(id);
    const choices = members.map((needed, place) => {
      const { id, journal, fields } = members.at(place - 1) ?? task;
      return {
        label: `"${oneLine(fields.name, 40)}" does not wait for "${oneLine(needed.fields.name, 40)}"`,
        detail: "that dependency is taken off",
        take: writing(() => [{ journal, operation: { op: "work.update", id, remove: { dependsOn: [needed.id] } } }]),
      };
    });
    const { name, priority } = task.fields;
    const summary = "It is one of several tasks that wait for each other";
    return [
      { id: itemId(...path), kind: "cycle", priority, taskId: task.id, subject: `Task ${name}`, summary, choices },
    ];
  });
}
