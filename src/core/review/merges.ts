import type { Operation } from "../changes/change";
import type { Step } from "../changes/commit";
import { isCurrent, isDeleted, METADATA_PREFIX, type MemoryRecord } from "../fold/memory-record";
import type { ModuleRecord } from "../fold/module-record";
import { replacing, type ConcurrentEdit } from "../fold/registers";
import type { WorkRecord } from "../fold/work-record";
import { disputesIn, type Dispute } from "../memories/disputes";
import { highestOf } from "../memories/vocabulary";
import type { Store } from "../store";
import { capitalize, oneLine, showValue } from "../text/plain";
import type { WorkFields } from "../work/fields";
import { oneOf } from "./conflicts";
import { itemId, writing, type OpenItem } from "./item";

/** What two branches or processes did differently at the same time. */
export function mergeItems(store: Store): OpenItem[] {
  const records = store
    .contestedIds()
    .flatMap((id) => store.record(id) ?? [])
    .filter((record) => !isDeleted(record));
  return [
    ...disputesIn(store).map((dispute) => disputeItem(store, dispute)),
    ...records.flatMap((record) => cycleItems(store, record)),
    ...records.filter(isCurrent).flatMap((record) => record.concurrentEdits.map((edit) => editItem(record, edit))),
    ...store.allWork().flatMap(workItems),
    ...store.modules().flatMap((module) => module.concurrentEdits.map((edit) => editItem(module, edit))),
  ];
}

function editItem(record: MemoryRecord | ModuleRecord, { field, versions }: ConcurrentEdit): OpenItem {
  const { id } = record;
  const isMemory = "journal" in record;
  const replaces = replacing(record.heads, [field]);
  const write = (value: unknown): Operation => {
    const isKey = field.startsWith(METADATA_PREFIX);
    const set: object = isKey ? { metadata: { [field.slice(METADATA_PREFIX.length)]: value } } : { [field]: value };
    return { op: isMemory ? "memory.update" : "module.update", id, set, replaces };
  };
  return {
    id: itemId(id, field, ...versions.map(({ change }) => change.id)),
    kind: "concurrent-edit",
    priority: isMemory ? record.fields.priority : "normal",
    memoryId: isMemory ? id : undefined,
    subject: isMemory ? record.fields.content : `Module ${record.fields.name}`,
    summary: `Its ${field === "content" ? "text" : field} was edited in ${versions.length} ways at once`,
    choices: versions.toReversed().map(({ value, change }, index) => ({
      label: showValue(value),
      detail: `by ${change.author.name}${index === 0 ? ", in force now" : ""}`,
      take: writing(() => [{ journal: isMemory ? record.journal : "shared", operation: write(value) }]),
    })),
  };
}

/** A move writes the stage and the status together, so they are settled together. */
function workItems({ id, kind, journal, fields, heads, concurrentEdits }: WorkRecord): OpenItem[] {
  const editOf = (name: string) => concurrentEdits.find(({ field }) => field === name);
  return concurrentEdits
    .filter(({ field }) => field !== "status" || !editOf("stage"))
    .map(({ field, versions }) => ({
      id: itemId(id, field, ...versions.map(({ change }) => change.id)),
      kind: "concurrent-edit",
      priority: fields.priority,
      taskId: id,
      subject: `${capitalize(kind)} ${fields.name}`,
      summary: `Its ${field} was changed in ${versions.length} ways at once`,
      choices: versions.toReversed().map(({ value, change }, index) => {
        const status =
          field === "stage" &&
          editOf("status") &&
          (editOf("status")?.versions.find((each) => each.change.id === change.id)?.value ?? fields.status);
        const set = { [field]: value, ...(status ? { status } : {}) } as Partial<WorkFields>;
        return {
          label: showValue(value),
          detail: `by ${change.author.name}${index === 0 ? ", in force now" : ""}`,
          take: writing(() => [
            { journal, operation: { op: "work.update", id, set, replaces: replacing(heads, Object.keys(set)) } },
          ]),
        };
      }),
    }));
}

function disputeItem(store: Store, { old, successors }: Dispute): OpenItem {
  return {
    id: itemId(old.id, ...successors.map(({ id }) => id)),
    kind: "dispute",
    priority: highestOf(successors),
    memoryId: old.id,
    subject: old.fields.content,
    summary: `It was superseded in ${successors.length} different ways`,
    choices: oneOf(store, successors),
  };
}

function cycleItems(store: Store, record: MemoryRecord): OpenItem[] {
  return record.supersessions
    .filter((supersession) => supersession.void)
    .map(({ by, change }) => {
      const other = store.record(by);
      const undo = (target: MemoryRecord, undoes: string[]): Step => ({
        journal: target.journal,
        operation: { op: "memory.reinstate", id: target.id, undoes },
      });
      const choices = [
        { label: record.fields.content, detail: "in force now", take: writing(() => [undo(record, [change.id])]) },
      ];
      if (other && other.id !== record.id) {
        const steps = [
          undo(
            other,
            other.supersessions.map((supersession) => supersession.change.id),
          ),
        ];
        choices.push({
          label: other.fields.content,
          detail: `as ${change.author.name} wanted`,
          take: writing(() => steps),
        });
      }
      return {
        id: itemId(record.id, change.id),
        kind: "cycle",
        priority: record.fields.priority,
        memoryId: record.id,
        subject: record.fields.content,
        summary: `It and "${oneLine(other?.fields.content ?? by, 40)}" superseded each other`,
        choices,
      };
    });
}
