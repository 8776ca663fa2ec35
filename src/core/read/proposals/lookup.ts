import { ambiguousId, HoldfastError } from "../../base/errors";
import type { ProposalRecord } from "../../model/fold/proposal-record";
import { findMemory, idPrefix } from "../memories/lookup";
import type { StoredMemory } from "../../model/memories/memory";
import { shortId } from "../../model/memories/vocabulary";
import type { Store } from "../../ports/store";

/** The proposal that an id, or a unique prefix, names. One that has become a memory is no longer found. */
export function findProposal(store: Store, prefix: string): ProposalRecord | undefined {
  const start = idPrefix(prefix);
  const memories = store.findIds(start);
  const [id, other] = store.findProposalIds(start).filter((each) => !memories.includes(each));
  if (id === undefined) return undefined;
  if (other !== undefined || memories.length > 0) throw ambiguousId(prefix);
  return store.proposal(id);
}

export function findWaiting(store: Store, prefix: string): ProposalRecord | undefined {
  const proposal = findProposal(store, prefix);
  return proposal?.state === "waiting" ? proposal : undefined;
}

export function requireWaiting(store: Store, prefix: string): ProposalRecord {
  const proposal = findProposal(store, prefix);
  if (proposal?.state === "waiting") return proposal;
  const cause = proposal
    ? `Proposal ${shortId(proposal.id)} was ${proposal.state} already.`
    : `${shortId(findMemory(store, prefix).id)} is a memory, not a proposal that waits.`;
  throw new HoldfastError("invalid", cause);
}

/** For reading, where a proposal will do as well as a memory. */
export function findMemoryOrProposal(store: Store, prefix: string): StoredMemory {
  const proposal = findProposal(store, prefix);
  const changed = proposal?.state === "approved" ? store.memory(proposal.request.targets?.[0] ?? "") : undefined;
  return changed ?? proposal?.memory ?? findMemory(store, prefix);
}
