import { formatAnchor } from "../anchors/anchor";
import { flattenFields } from "../fold/memory-record";
import type { ProposalRecord } from "../fold/proposal-record";
import { sameValue } from "../fold/registers";
import { hashContent } from "../memories/fields";
import { listDifferences, type Difference } from "../memories/history";
import type { StoredMemory } from "../memories/memory";
import type { Store } from "../store";
import { readingOf } from "./request";

/** What approving a proposal would do to one memory, as that memory is now. */
export interface Effect {
  id: string;
  /** Null when the memory is deleted, or not on this branch. */
  content: string | null;
  /** What a reviewer must know first. */
  caution?: string;
  differences: Difference[];
}

export function effectsOf(store: Store, { request, memory: proposed }: ProposalRecord): Effect[] {
  const { targets = [], edit, basedOn } = request;
  return targets.map((id, place) => {
    const target = store.memory(id);
    if (!target) return { id, content: null, caution: "is deleted, or not on this branch", differences: [] };
    const isEdited = place === 0 && basedOn !== undefined && basedOn !== hashContent(target.content);
    const caution =
      target.status === "deprecated" ? "has been retired since" : isEdited ? "has been edited since" : undefined;
    const before = flattenFields(readingOf(target).set);
    const after = flattenFields(edit ? edit.set : readingOf(proposed).set);
    const fields = Object.entries(after)
      .filter(([field, value]) => !sameValue(before[field], value))
      .map(([field, value]): Difference => ({ field, before: before[field] ?? null, after: value }));
    const [removed, added] = edit ? [edit.remove ?? {}, edit.add ?? {}] : [target, proposed];
    const lists = [
      ...listDifferences("anchor", anchorsOf(removed), anchorsOf(added)),
      ...listDifferences("tag", removed.tags, added.tags),
    ];
    return { id: target.id, content: target.content, caution, differences: [...fields, ...lists] };
  });
}

function anchorsOf({ anchors = [] }: Partial<Pick<StoredMemory, "anchors">>): string[] {
  return anchors.map(formatAnchor);
}
