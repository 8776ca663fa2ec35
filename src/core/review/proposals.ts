import { openConflictsOf } from "../conflicts/links";
import { describeProposal } from "../memories/describe";
import { shortId } from "../memories/vocabulary";
import { approveProposals, rejectProposals } from "../proposals/decide";
import type { Workspace } from "../workspace";
import type { OpenItem } from "./item";

export function proposalItems(workspace: Workspace): OpenItem[] {
  return workspace.store.waitingProposals().map(({ id, memory, request }) => {
    const rivals = openConflictsOf(workspace, memory).map((conflict) => shortId(conflict.id));
    const caution = rivals.length > 0 ? `, which may conflict with ${rivals.join(" and ")}` : "";
    return {
      id,
      kind: "proposal",
      memoryId: id,
      subject: memory.content,
      summary: describeProposal(memory) + caution,
      agent: memory.provenance.agent,
      thread: memory.provenance.thread,
      choices: [
        {
          label: "Approve",
          detail: request.private ? "it stays private" : "it is shared with the team",
          take: () => approveProposals(workspace, { ids: [id] }),
        },
        { label: "Reject", detail: "it does not come back", take: () => rejectProposals(workspace, { ids: [id] }) },
      ],
    };
  });
}
