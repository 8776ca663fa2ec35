import { redactCheckpoint } from "../../analysis/redact-checkpoint";
import { distinct } from "../../base/lists";
import type { Step } from "../../model/changes/change";
import { wordingsIn } from "../../model/changes/read";
import { redactFile } from "../../model/changes/redact";
import type { MemoryRecord } from "../../model/fold/memory-record";
import type { ProposalRecord } from "../../model/fold/proposal-record";
import { rowOf } from "../../model/fold/row";
import type { Memory } from "../../model/memories/memory";
import type { CommitPorts, Ports, PresentPorts } from "../../ports/workspace";
import { findRecord } from "../../read/memories/lookup";
import { present } from "../../read/memories/present";
import { findProposal } from "../../read/proposals/lookup";
import { commit } from "../../write/commit";

export interface Forgotten {
  /** As they were, with their text left out. */
  memories: Memory[];
  /** Change files in which the text still stands: they are damaged, too new, or about something else. */
  stillIn: string[];
}

/**
 * Erases memories from history, deleted and discarded ones too. Forgetting a whole id again finishes an interrupted
 * run, and cleans the files that a merge has brought in since.
 */
export function forgetMemories(
  workspace: PresentPorts & CommitPorts & Ports<"progress" | "proposals" | "threads">,
  input: { ids: string[] },
): Forgotten {
  const { journal } = workspace;
  const allFiles = () => [...journal.files(), ...journal.copies()];
  const wordings = allFiles().flatMap(({ text }, done, { length }) => {
    workspace.progress("reading changes", done, length);
    return wordingsIn(text);
  });
  // A memory whose change was discarded, or waits, is in no fold, and its text is on disk all the same.
  const unfolded = wordings.filter(({ id }) => !workspace.records.get(id));

  // A proposal often repeats a memory's text, and forgetting it must leave that memory alone.
  const proposals = input.ids.flatMap((prefix) => versionsOf(workspace, findProposal(workspace, prefix)));
  const contents = input.ids.flatMap((prefix) => {
    if (findProposal(workspace, prefix)) return [];
    const stray = unfolded.findLast(({ id }) => prefix.length >= 8 && id.startsWith(prefix));
    if (stray) return [stray.content];
    return workspace.records.forgottenIds().has(prefix) ? [] : [findRecord(workspace, prefix).fields.content];
  });
  const groups = distinct(contents, String).map((content) => workspace.records.withContent(content));
  const memories = groups
    .flatMap((duplicates) => rowOf(duplicates) ?? [])
    .map(({ memory }) => blank(present(workspace, memory)));
  const ids = new Set(
    [...groups.flat(), ...unfolded.filter(({ content }) => contents.includes(content))].map(({ id }) => id),
  );
  const erasedWordings = wordings.filter(({ id }) => ids.has(id)).map(({ content }) => content);
  for (const { id, content } of unfolded)
    if (erasedWordings.includes(content) && workspace.proposals.get(id)) ids.add(id);
  const earlier = [...ids].flatMap((id) => versionsOf(workspace, workspace.proposals.get(id)));
  for (const { id } of [...proposals, ...earlier]) if (!workspace.records.get(id)) ids.add(id);

  const texts = [
    ...erasedWordings,
    ...proposals.filter(({ request }) => request.action === "add").map(({ memory }) => memory.content),
    ...groups.flat().flatMap(detailsOf),
  ];
  // Once the store sees a tombstone it erases the notes whole, since it no longer has the text to look for.
  workspace.threads.rewrite((text) => redactCheckpoint(text, ids, texts));

  // The tombstones go first: if the rewrite is cut short, every reader still drops the memories.
  commit(
    workspace,
    [...ids].flatMap((id) => tombstones(workspace, id)),
  );
  const forgotten = workspace.records.forgottenIds();
  journal.rewrite((text) => redactFile(text, forgotten));
  workspace.fold.catchUp();

  const erased = texts.map((text) => JSON.stringify(text).slice(1, -1));
  workspace.threads.rewrite((text) => redactCheckpoint(text, forgotten));
  const remaining = allFiles().filter(({ text }) => erased.some((wording) => text.includes(wording)));
  return { memories, stillIn: [...new Set(remaining.map(({ name }) => name))] };
}

/** A proposal, and those that it is a revision of. */
function versionsOf(workspace: Ports<"proposals">, latest?: ProposalRecord): ProposalRecord[] {
  const versions = new Map(latest && [[latest.id, latest]]);
  for (const { request } of versions.values()) {
    const earlier = workspace.proposals.get(request.revises ?? "");
    if (earlier) versions.set(earlier.id, earlier);
  }
  return [...versions.values()];
}

/** The shared journal only hears of an id that it holds. Its tombstone follows the branch, like the memory did. */
function tombstones(workspace: Ports<"records">, id: string): Step[] {
  if (workspace.records.forgottenIds().has(id)) return [];
  const journal = workspace.records.history(id).some((entry) => entry.journal === "shared") ? "shared" : "personal";
  return [{ journal, operation: { op: "memory.forget", id } }];
}

/** Its other long texts, which a successor may have inherited. */
function detailsOf({ fields, tags, metadata }: MemoryRecord): string[] {
  return [fields.title, ...tags, ...Object.values(metadata)].flatMap((value) =>
    typeof value === "string" && value.length >= 12 ? [value] : [],
  );
}

function blank(memory: Memory): Memory {
  return { ...memory, content: "", title: null, anchors: [], tags: [], metadata: {} };
}
