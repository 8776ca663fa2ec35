import { wordsOf } from "../../analysis/words/words";
import { HoldfastError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { distinct } from "../../base/lists";
import { anchorKey } from "../../model/anchors/anchor";
import type { Step } from "../../model/changes/change";
import { isCurrent, type MemoryRecord } from "../../model/fold/memory-record";
import type { Asked } from "../../model/fold/proposal-record";
import { hashContent } from "../../model/memories/fields";
import { distinctGuards } from "../../model/memories/guard";
import type { StoredMemory } from "../../model/memories/memory";
import { highestOf, isWarning } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";
import { recordsWithContent, sharedView } from "../../read/memories/lookup";
import { readingOf } from "../proposals/request";
import { creation, type Draft } from "./details";
import type { Plan } from "./plan";
import { isRepeat } from "../../analysis/conflicts/judge";

/** A sentence with this many words that the others lack says something of its own. */
const NEW_WORDS = 3;

export const NARROWING = "one of them is project-wide, and the merged memory applies only at its anchors";

export function narrows(group: StoredMemory[]): boolean {
  return new Set(group.map(({ anchors }) => anchors.length === 0)).size > 1;
}

/** The proposal of one memory in place of a group. */
export function mergeRequest(workspace: Ports<"records">, group: StoredMemory[]): Asked | undefined {
  // Nothing from a private duplicate may go into a shared memory.
  const members = group.map((memory) => sharedView(workspace, memory) ?? memory);
  const [lead] = members;
  if (!lead) return undefined;
  const merged: StoredMemory = {
    ...lead,
    content: mergeWordings(members.map(({ content }) => content)),
    type: members.find(({ type }) => isWarning(type))?.type ?? lead.type,
    title: members.find(({ title }) => title)?.title ?? null,
    priority: highestOf(members),
    ttl: members.some(({ ttl }) => !ttl) ? null : lead.ttl,
    anchors: distinct(
      members.flatMap(({ anchors }) => anchors),
      anchorKey,
    ),
    tags: [...new Set(members.flatMap(({ tags }) => tags))],
    guards: distinctGuards(members.flatMap(({ guards }) => guards)),
    metadata: Object.fromEntries(members.toReversed().flatMap(({ metadata }) => Object.entries(metadata))),
  };
  const mergedFrom = members.map(({ id, createdAt, provenance }) => ({ ...provenance, id, createdAt }));
  return {
    action: "merge",
    targets: members.map(({ id }) => id),
    basedOn: versionOf(group),
    ...readingOf(merged),
    origin: { provenance: { source: "consolidation", mergedFrom } },
    ...(lead.private && { private: true }),
    ...(narrows(members) && { reason: NARROWING }),
  };
}

/** The merged memory is new even where it reads as one of them does, so that it has all of their provenance. */
export function planMerge(
  workspace: Ports<"newId" | "records">,
  id: string,
  draft: Draft,
  targets: StoredMemory[],
  isPrivate = false,
): Plan {
  if (isPrivate && targets.some((target) => !target.private))
    throw new HoldfastError("invalid", "A shared memory can only be superseded by a shared one.");
  const journal = isPrivate ? "personal" : "shared";
  const records = targets.flatMap(({ content }) => recordsWithContent(workspace, content).filter(isCurrent));
  const own = records.filter((record) => record.journal === journal);
  const pins = distinct(
    own.flatMap((record) => record.pins),
    ({ module }) => module,
  );
  const confidence = Math.max(draft.fields.confidence ?? 0, ...own.map(({ fields }) => fields.confidence));
  const status = own.some(({ fields }) => fields.status === "stable") ? "stable" : "active";
  const steps: Step[] = [
    { journal, operation: creation(id, { ...draft, fields: { ...draft.fields, confidence, status }, pins }) },
    ...(isPrivate ? [] : privateDuplicate(workspace.newId(), draft, records)),
    ...records.map((record): Step => ({
      journal: record.journal,
      operation: { op: "memory.supersede", id: record.id, by: id, reason: "Merged with its near-duplicates." },
    })),
  ];
  return { id, steps, flags: [], relations: { conflicts: [], similar: [] }, options: {} };
}

/** What the user had privately added to the shared memories goes on, and stays private. */
function privateDuplicate(id: string, { fields: { type, content } }: Draft, records: MemoryRecord[]): Step[] {
  const own = records.filter(({ journal }) => journal === "personal");
  const anchors = distinct(
    own.flatMap((record) => record.anchors),
    anchorKey,
  );
  const metadata = Object.fromEntries(own.flatMap((record) => Object.entries(record.metadata)));
  const draft = {
    fields: { type, content },
    anchors,
    tags: own.flatMap(({ tags }) => tags),
    guards: own.flatMap(({ guards }) => guards),
    metadata,
  };
  return own.length > 0 ? [{ journal: "personal", operation: creation(id, draft) }] : [];
}

/** The first wording, and after it each sentence of the others that adds something. */
function mergeWordings([first = "", ...others]: string[]): string {
  const sentencesOf = (text: string) => text.split(/(?<=[.!?])\s+(?=\p{Lu})/u);
  let merged = first;
  for (const sentence of others.flatMap(sentencesOf)) {
    const isNew = !sentencesOf(merged).some((kept) => kept === sentence || isRepeat(kept, sentence));
    if ((isNew || addsTo(merged, sentence)) && merged.length + sentence.length + 2 <= LIMITS.contentLength)
      merged += `${/[.!?。]$/.test(merged) ? " " : "\n"}${sentence}`;
  }
  return merged;
}

/** A word or two of its own is a rewording, unless one is a number, a name or a member of a list. */
function addsTo(text: string, sentence: string): boolean {
  const known = new Set(wordsOf(text).map(({ term }) => term));
  const unknownIn = (part = "") => wordsOf(part).filter(({ kind, term }) => kind !== "stop" && !known.has(term)).length;
  const specifics = sentence.match(
    /\S*\d\S*|`[^`]+`|(?<=\p{Ll} )\p{Lu}\S+|\S+(?=,| (?:and|or) )|(?<=\b(?:and|or) )\S+/gu,
  );
  return unknownIn(sentence) >= NEW_WORDS || unknownIn(specifics?.join(" ")) > 0;
}

/** Differs once any of the memories has changed, and a proposal to merge them would lose that change. */
export function versionOf(group: StoredMemory[]): string {
  return hashContent(
    group
      .map(({ id, updatedAt }) => id + updatedAt)
      .sort()
      .join(),
  );
}
