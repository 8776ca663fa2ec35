import { anchorKey } from "../anchors/anchor";
import type { ProposalRecord, Request } from "../fold/proposal-record";
import { distinct } from "../fold/row";
import { enforceAnchorLimit } from "../memories/details";
import { readUpdate, type UpdateInput } from "../memories/update";
import { isAlwaysPrivate } from "../memories/vocabulary";
import { defined, nonEmpty } from "../objects";
import type { Workspace } from "../workspace";

/** A proposal's request with an update made to it. */
export function revise(
  workspace: Workspace,
  { request: { op, id, ...request }, memory }: ProposalRecord,
  input: UpdateInput,
): Omit<Request, "id" | "op"> {
  const { edit, details } = readUpdate(workspace, memory, input);
  const { confidence, ...fields } = edit.fields;
  const withFields = <T extends { metadata?: object }>(set: T) => ({
    ...set,
    ...fields,
    ...nonEmpty({ metadata: { ...set.metadata, ...edit.metadata } }),
  });
  const removed = new Set(edit.removeAnchors.map(anchorKey));
  const withMembers = (add: Request["add"] = {}) => ({
    ...add,
    anchors: distinct([...(add.anchors ?? []), ...edit.addAnchors], anchorKey).filter(
      (anchor) => !removed.has(anchorKey(anchor)),
    ),
    tags: [...new Set([...(add.tags ?? []), ...(edit.addTags ?? [])])].filter((tag) => !edit.removeTags.includes(tag)),
  });
  const add = withMembers(request.add);
  enforceAnchorLimit(add.anchors.length);
  const before = request.edit;
  return {
    ...request,
    set: withFields(request.set),
    add,
    ...defined({
      private: request.private ?? (details.private || isAlwaysPrivate(details.namespace ?? "") || undefined),
      edit: before && {
        set: withFields(before.set ?? {}),
        add: withMembers(before.add),
        remove: {
          anchors: [...(before.remove?.anchors ?? []), ...edit.removeAnchors],
          tags: [...(before.remove?.tags ?? []), ...edit.removeTags],
        },
      },
    }),
  };
}
