import * as z from "zod";
import { formatAnchor, type StoredAnchor } from "../anchors/anchor";
import { parseAnchor } from "../anchors/parse";
import { commit, type Step } from "../changes/commit";
import { detect, type Relations } from "../conflicts/detect";
import { attempt, HoldfastError } from "../errors";
import { speakingRecords } from "../fold/row";
import { follow } from "../following/follow";
import { defined } from "../objects";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import { detailsSchema, fieldsOf, parseAnchors } from "./details";
import { editSteps } from "./edit";
import { contentSchema, metadataEditsSchema, nameSchema } from "./fields";
import { findMemory, namesPrivateTwin, twinsOf } from "./lookup";
import type { Memory, StoredMemory } from "./memory";
import { outcome } from "./outcome";
import { isAlwaysPrivate, shortId } from "./vocabulary";

const inputSchema = detailsSchema.extend({
  id: z.string(),
  content: contentSchema.optional(),
  /** The content that the person saw. If it has changed since, the two edits are concurrent and go to Review. */
  basedOn: z.string().optional(),
  metadata: metadataEditsSchema.optional(),
  removeAnchors: z.array(z.string()).optional(),
  removeTags: z.array(nameSchema).optional(),
});

/** Sets the fields that are given, and adds to or removes from the lists. */
export function updateMemory(workspace: Workspace, input: z.input<typeof inputSchema>): { memory: Memory } & Relations {
  const {
    id,
    content,
    basedOn,
    metadata,
    removeAnchors = [],
    removeTags = [],
    ...details
  } = validate(inputSchema, input);
  const memory = findMemory(workspace.store, id);
  if (!memory.private && (details.private || isAlwaysPrivate(details.namespace ?? ""))) {
    throw new HoldfastError(
      "invalid",
      "A shared memory cannot become private. Add a private one, and delete this one.",
    );
  }
  const absentTag = removeTags.find((tag) => !memory.tags.includes(tag));
  if (absentTag) throw new HoldfastError("not-found", `Memory ${shortId(memory.id)} has no tag "${absentTag}".`);

  if (basedOn !== undefined && memory.status === "deprecated") {
    throw new HoldfastError("invalid", "This memory was retired while you edited it. Add your text as a new memory.");
  }

  const onlyPrivate = namesPrivateTwin(workspace.store, id);
  const records = speakingRecords(
    twinsOf(workspace.store, memory.content).filter(({ journal }) => !onlyPrivate || journal === "personal"),
  );
  const edit = {
    fields: { ...fieldsOf(details, memory.ttl), ...defined({ content }) },
    metadata,
    addAnchors: parseAnchors(workspace, details.anchors, details.from),
    removeAnchors: removeAnchors.flatMap((text) => anchorsNamed(workspace, memory, text, details.from)),
    addTags: details.tags,
    removeTags,
  };
  let steps = editSteps(records, edit);
  if (basedOn !== undefined && basedOn !== memory.content) steps = steps.map(withoutReplacingContent);
  const { id: leadId, journal } = records[0] ?? { id: memory.id, journal: "shared" };
  const anchors = [...memory.anchors.filter((anchor) => !edit.removeAnchors.includes(anchor)), ...edit.addAnchors];
  const saysOtherwise =
    memory.status !== "deprecated" && (content !== undefined || edit.addAnchors.length + edit.removeAnchors.length > 0);
  const written = { id: leadId, journal, content: content ?? memory.content, anchors };
  const { steps: flags, ...relations } = saysOtherwise
    ? detect(workspace, written, details, memory.content)
    : { steps: [], conflicts: [], similar: [] };
  commit(workspace, [...steps, ...flags], details);
  return { memory: outcome(workspace, leadId, steps, details), ...relations };
}

/** The text is tried as it stands first, because the file that it names may be gone. It may name the old place or the new. */
function anchorsNamed(workspace: Workspace, memory: StoredMemory, text: string, from = ""): StoredAnchor[] {
  const parsed = attempt(() => formatAnchor(parseAnchor(workspace.files, text, from)));
  for (const name of [text, parsed, `${text}/`]) {
    const anchors = memory.anchors.filter((anchor) =>
      [anchor, follow(workspace, anchor)].some((place) => formatAnchor(place) === name),
    );
    if (anchors.length > 0) return anchors;
  }
  const held = memory.anchors.map(formatAnchor).join(", ") || "none";
  throw new HoldfastError("not-found", `Memory ${shortId(memory.id)} has no anchor "${text}". It has: ${held}.`);
}

function withoutReplacingContent(step: Step): Step {
  if (step.operation.op !== "memory.update" || step.operation.set?.content === undefined) return step;
  return { ...step, operation: { ...step.operation, replaces: { ...step.operation.replaces, content: [] } } };
}
