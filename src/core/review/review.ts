import type { Operation } from "../changes/change";
import { commit, type Step } from "../changes/commit";
import { linkStep } from "../conflicts/detect";
import { openConflictsOf } from "../conflicts/links";
import { HoldfastError } from "../errors";
import { isCurrent, isDeleted, METADATA_PREFIX, type MemoryRecord } from "../fold/memory-record";
import type { ModuleRecord } from "../fold/module-record";
import { replacing, type ConcurrentEdit } from "../fold/registers";
import { distinct } from "../fold/row";
import { disputesIn, type Dispute } from "../memories/disputes";
import { isExpired } from "../memories/expiry";
import { hashContent } from "../memories/fields";
import { twinsOf } from "../memories/lookup";
import type { StoredMemory } from "../memories/memory";
import type { Store } from "../store";
import { oneLine, showValue } from "../text/plain";
import type { Workspace } from "../workspace";

/** Something for a person to decide. */
export interface ReviewItem {
  id: string;
  kind: "concurrent-edit" | "dispute" | "cycle" | "conflict";
  memoryId?: string;
  /** The memory or module that it is about. */
  subject: string;
  summary: string;
  choices: Choice[];
}

export interface Choice {
  label: string;
  detail: string;
}

interface OpenItem extends ReviewItem {
  choices: (Choice & { steps: Step[] })[];
}

export function listReview(workspace: Workspace): { items: ReviewItem[] } {
  return { items: openItems(workspace).map(describe) };
}

/** Takes one of an item's choices, counted from 1. */
export function settle(workspace: Workspace, input: { id: string; choice: number }): { item: ReviewItem } {
  const [item, other] = openItems(workspace).filter(({ id }) => id.startsWith(input.id));
  if (!item)
    throw new HoldfastError("not-found", `Nothing in Review has the id ${input.id}. It may be settled already.`);
  if (other) throw new HoldfastError("invalid", `The id ${input.id} is ambiguous. Give more of it.`);
  const choice = item.choices[input.choice - 1];
  if (!choice) throw new HoldfastError("invalid", `The choice must be a number from 1 to ${item.choices.length}.`);
  // Each choice repeats text that is in its journal already.
  commit(workspace, choice.steps, { allowSecret: true });
  return { item: describe(item) };
}

function openItems(workspace: Workspace): OpenItem[] {
  const { store } = workspace;
  const records = store
    .contestedIds()
    .flatMap((id) => store.record(id) ?? [])
    .filter((record) => !isDeleted(record));
  return [
    ...conflictItems(workspace),
    ...disputesIn(store).map((dispute) => disputeItem(store, dispute)),
    ...records.flatMap((record) => cycleItems(store, record)),
    ...records.filter(isCurrent).flatMap((record) => record.concurrentEdits.map((edit) => editItem(record, edit))),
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
    memoryId: isMemory ? id : undefined,
    subject: isMemory ? record.fields.content : `Module ${record.fields.name}`,
    summary: `Its ${field === "content" ? "text" : field} was edited in ${versions.length} ways at once`,
    choices: versions.toReversed().map(({ value, change }, index) => ({
      label: showValue(value),
      detail: `by ${change.author.name}${index === 0 ? ", in force now" : ""}`,
      steps: [{ journal: isMemory ? record.journal : "shared", operation: write(value) }],
    })),
  };
}

function conflictItems(workspace: Workspace): OpenItem[] {
  const { store } = workspace;
  const flagged = store
    .flaggedIds()
    .flatMap((id) => store.memory(id) ?? [])
    .filter((memory) => !isExpired(workspace, memory));
  const items = flagged.flatMap((memory) =>
    openConflictsOf(workspace, memory).flatMap(({ id, reason }): OpenItem[] => {
      const other = store.memory(id);
      if (!other) return [];
      const own = { id: memory.id, journal: memory.private ? "personal" : "shared" } as const;
      const keepBoth = { label: "Both", detail: "they do not conflict", steps: [linkStep(own, other, "compatible")] };
      const choices = [...oneOf(store, [memory, other]), keepBoth];
      const summary = `Possible conflict: ${reason}`;
      return [
        {
          id: itemId(...[memory.id, id].sort()),
          kind: "conflict",
          memoryId: memory.id,
          subject: memory.content,
          summary,
          choices,
        },
      ];
    }),
  );
  return distinct(items, ({ id }) => id);
}

function disputeItem(store: Store, { old, successors }: Dispute): OpenItem {
  return {
    id: itemId(old.id, ...successors.map(({ id }) => id)),
    kind: "dispute",
    memoryId: old.id,
    subject: old.fields.content,
    summary: `It was superseded in ${successors.length} different ways`,
    choices: oneOf(store, successors),
  };
}

/** Each memory may supersede the rest, except that a private one cannot supersede a shared one. */
function oneOf(store: Store, rivals: StoredMemory[]): OpenItem["choices"] {
  const hasShared = rivals.some((memory) => !memory.private);
  return rivals
    .filter((winner) => !hasShared || !winner.private)
    .map((winner) => ({
      label: winner.content,
      detail: `by ${winner.provenance.author ?? "someone"}; supersedes the other`,
      steps: rivals
        .filter((loser) => loser !== winner)
        .flatMap((loser) => twinsOf(store, loser.content).filter(isCurrent))
        .map(({ id, journal }): Step => ({ journal, operation: { op: "memory.supersede", id, by: winner.id } })),
    }));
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
      const choices = [{ label: record.fields.content, detail: "in force now", steps: [undo(record, [change.id])] }];
      if (other && other.id !== record.id) {
        const steps = [
          undo(
            other,
            other.supersessions.map((supersession) => supersession.change.id),
          ),
        ];
        choices.push({ label: other.fields.content, detail: `as ${change.author.name} wanted`, steps });
      }
      return {
        id: itemId(record.id, change.id),
        kind: "cycle",
        memoryId: record.id,
        subject: record.fields.content,
        summary: `It and "${oneLine(other?.fields.content ?? by, 40)}" superseded each other`,
        choices,
      };
    });
}

/** It changes when the choices do, so a choice made on an old list is refused. */
function itemId(...parts: string[]): string {
  return hashContent(parts.join(" ")).slice(0, 32);
}

function describe(item: OpenItem): ReviewItem {
  return { ...item, choices: item.choices.map(({ label, detail }) => ({ label, detail })) };
}
