import { ambiguousId, HoldfastError } from "../../base/errors";
import type { ProposalRecord } from "../../model/fold/proposal-record";
import type { StoredMemory } from "../../model/memories/memory";
import { shortId } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";
import { findMemory, idPrefix } from "../memories/lookup";

/** The proposal that an id, or a unique prefix, names. One that has become a memory is no longer found. */
export function findProposal(workspace: Ports<"proposals" | "records">, prefix: string): ProposalRecord | undefined {
  const start = idPrefix(prefix);
  const memories = workspace.records.findIds(start);
  const [id, other] = workspace.proposals.findIds(start).filter((each) => !memories.includes(each));
  if (id === undefined) return undefined;
  if (other !== undefined || memories.length > 0) throw ambiguousId(prefix);
  return workspace.proposals.get(id);
}

export function findWaiting(workspace: Ports<"proposals" | "records">, prefix: string): ProposalRecord | undefined {
  const proposal = findProposal(workspace, prefix);
  return proposal?.state === "waiting" ? proposal : undefined;
}

export function requireWaiting(workspace: Ports<"memories" | "proposals" | "records">, prefix: string): ProposalRecord {
  const proposal = findProposal(workspace, prefix);
  if (proposal?.state === "waiting") return proposal;
  const revision = proposal && revisionOf(workspace, proposal.id);
  const cause = proposal
    ? `Proposal ${shortId(proposal.id)} was ${revision ? `revised, and is now ${shortId(revision.id)}` : `${proposal.state} already`}.`
    : `${shortId(findMemory(workspace, prefix).id)} is a memory, not a proposal that waits.`;
  throw new HoldfastError("invalid", cause);
}

/** The waiting proposal that has taken a withdrawn one's place, perhaps by way of others. */
export function revisionOf({ proposals }: Ports<"proposals">, id: string): ProposalRecord | undefined {
  if (proposals.get(id)?.state !== "withdrawn") return undefined;
  return proposals.waiting().find(({ request }) => {
    const earlier = new Set([request.revises]);
    for (const each of earlier) if (each !== undefined) earlier.add(proposals.get(each)?.request.revises);
    return earlier.has(id);
  });
}

/** For reading, where a proposal will do as well as a memory. */
export function findMemoryOrProposal(
  workspace: Ports<"memories" | "proposals" | "records">,
  prefix: string,
): StoredMemory {
  const proposal = findProposal(workspace, prefix);
  const changed =
    proposal?.state === "approved" ? workspace.memories.get(proposal.request.targets?.[0] ?? "") : undefined;
  return changed ?? proposal?.memory ?? findMemory(workspace, prefix);
}
