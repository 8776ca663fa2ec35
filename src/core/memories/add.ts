import * as z from "zod";
import { anchorKey } from "../anchors/anchor";
import type { JournalName } from "../changes/change";
import { commit, type Step } from "../changes/commit";
import { detect, type Relations } from "../conflicts/detect";
import { isRetired, type MemoryRecord } from "../fold/memory-record";
import { rowOf, speakingRecords } from "../fold/row";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import { creation, detailsSchema, fieldsOf, parseAnchors, type Draft } from "./details";
import { editSteps } from "./edit";
import { isExpired } from "./expiry";
import { contentSchema, typeSchema } from "./fields";
import { twinsOf } from "./lookup";
import type { Memory } from "./memory";
import { outcome } from "./outcome";
import { isAlwaysPrivate, PRIORITIES } from "./vocabulary";

const inputSchema = detailsSchema.extend({ type: typeSchema, content: contentSchema });

export interface Added extends Relations {
  memory: Memory;
  duplicate: boolean;
}

/** Adds a memory. Content that is current already is not stored twice: that memory gains what it lacks. */
export function addMemory(workspace: Workspace, input: z.input<typeof inputSchema>): Added {
  const details = validate(inputSchema, input);
  const journal = details.private || isAlwaysPrivate(details.namespace ?? "") ? "personal" : "shared";
  const draft: Draft = {
    fields: { ...fieldsOf(details), type: details.type, content: details.content },
    anchors: parseAnchors(workspace, details.anchors, details.from),
    tags: details.tags,
    metadata: details.metadata,
  };
  const { id, steps, duplicate } = planAddition(workspace, journal, draft);
  const stands = workspace.store.record(id);
  const written = {
    id,
    journal: stands?.journal ?? journal,
    content: details.content,
    anchors: [...(stands?.anchors ?? []), ...(draft.anchors ?? [])],
  };
  const { steps: flags, ...relations } = detect(workspace, written, details);
  // A private addition writes nothing shared, even when a shared memory stands for it.
  commit(workspace, [...steps, ...(written.journal === journal ? flags : [])], details);
  return { memory: outcome(workspace, id, steps, details), duplicate, ...relations };
}

/** The steps that put a draft in a journal, and the id that stands for it afterwards. */
export function planAddition(workspace: Workspace, journal: JournalName, draft: Draft) {
  const current = twinsOf(workspace.store, draft.fields.content).filter((record) => !isRetired(record));
  const own = speakingRecords(current.filter((record) => record.journal === journal));
  const [lead] = own;
  if (lead) return { id: lead.id, steps: topUp(workspace, lead, own, draft), duplicate: true };

  // A private addition to a shared memory becomes a private twin, so its anchors and tags stay private.
  const shared = journal === "personal" ? rowOf(current)?.memory : undefined;
  if (shared && !addsTo(current, draft)) return { id: shared.id, steps: [], duplicate: true };
  const id = workspace.newId();
  return { id, steps: [{ journal, operation: creation(id, draft) }], duplicate: shared !== undefined };
}

function topUp(workspace: Workspace, lead: MemoryRecord, records: MemoryRecord[], draft: Draft): Step[] {
  const metadata = Object.entries(draft.metadata ?? {}).filter(([key]) => !Object.hasOwn(lead.metadata, key));
  const { priority = "normal" } = draft.fields;
  const steps = editSteps(records, {
    fields: {
      ...(PRIORITIES.indexOf(priority) > PRIORITIES.indexOf(lead.fields.priority) && { priority }),
      ...(lead.fields.status === "candidate" && { status: "active" }),
    },
    addAnchors: draft.anchors,
    addTags: draft.tags,
    addPins: draft.pins?.filter((pin) => !lead.pins.some(({ module }) => module === pin.module)),
    metadata: Object.fromEntries(metadata),
  });
  // Saying an expired thing again means that it still holds.
  if (!isExpired(workspace, { ...lead, ttl: lead.fields.ttl })) return steps;
  return [...steps, { journal: lead.journal, operation: { op: "memory.verify", id: lead.id } }];
}

function addsTo(records: MemoryRecord[], { anchors = [], tags = [], metadata = {} }: Draft): boolean {
  const row = rowOf(records)?.memory;
  return (
    anchors.some((anchor) => !row?.anchors.some((held) => anchorKey(held) === anchorKey(anchor))) ||
    tags.some((tag) => !row?.tags.includes(tag)) ||
    Object.keys(metadata).some((key) => row?.metadata[key] === undefined)
  );
}
