import * as z from "zod";
import { commitInBatches, type Step } from "../changes/commit";
import { HoldfastError } from "../errors";
import { MEMORY_DEFAULTS } from "../fold/memory-record";
import type { ProposalRecord, Request } from "../fold/proposal-record";
import { distinct } from "../fold/row";
import { planAdd } from "../memories/add";
import { reasonSchema } from "../memories/fields";
import { twinsOf } from "../memories/lookup";
import type { Memory, StoredMemory } from "../memories/memory";
import { carryOut, type Plan } from "../memories/plan";
import { present } from "../memories/present";
import { planSupersede } from "../memories/supersede";
import { planEdit, type UpdateInput } from "../memories/update";
import { shortId } from "../memories/vocabulary";
import { defined, isEmpty } from "../objects";
import type { Store } from "../store";
import { validate } from "../validate";
import { writingAs, type Workspace } from "../workspace";
import { requireWaiting } from "./lookup";
import { revise } from "./revise";

const selectionSchema = z.object({
  ids: z.array(z.string()).default([]),
  /** Also every waiting proposal of this agent, or of one of its threads. */
  byAgent: z.string().optional(),
  inThread: z.string().optional(),
});

type Selection = z.input<typeof selectionSchema>;

export interface Approval extends Selection {
  /** Made to a single proposal as it is approved. */
  edits?: Omit<UpdateInput, "id">;
  allowSecret?: boolean;
  from?: string;
}

/** Writes what each proposal shows, as the person's own change. If one cannot be approved, none is. */
export function approveProposals(workspace: Workspace, input: Approval): { memories: Memory[] } {
  const proposals = selected(workspace.store, input);
  const edits = isEmpty(defined(input.edits ?? {})) ? undefined : input.edits;
  if (edits && proposals.length !== 1) throw new HoldfastError("invalid", "Edit one proposal at a time.");
  refuseRivals(proposals);
  const writer = workspace.writer();
  const approve = (proposal: ProposalRecord, dryRun: boolean) => {
    const request = edits ? revise(workspace, proposal, { ...edits, from: input.from, id: proposal.id }) : undefined;
    const plan = planFor(workspace, { ...proposal.request, ...request }, edits?.confidence);
    const approver = writingAs({ ...workspace, writer: () => writer }, { agent: proposal.memory.provenance.agent });
    return carryOut(approver, { ...plan, options: { dryRun, allowSecret: input.allowSecret } }).memory;
  };
  for (const proposal of proposals) approve(proposal, true);

  const approved: ProposalRecord[] = [];
  try {
    const memories = proposals.map((proposal) => {
      const memory = approve(proposal, false);
      approved.push(proposal);
      return memory;
    });
    return { memories };
  } finally {
    close(workspace, approved, "approved");
  }
}

/** The same request is turned away from then on. */
export function rejectProposals(workspace: Workspace, input: Selection & { reason?: string }): { memories: Memory[] } {
  const { store } = workspace;
  const proposals = selected(store, input);
  close(workspace, proposals, "rejected", validate(reasonSchema.optional(), input.reason) || undefined);
  return { memories: proposals.map(({ id, memory }) => present(workspace, store.proposal(id)?.memory ?? memory)) };
}

function selected(store: Store, input: Selection): ProposalRecord[] {
  const { ids, byAgent, inThread } = validate(selectionSchema, input);
  const isGroup = byAgent !== undefined || inThread !== undefined;
  const group = (isGroup ? store.waitingProposals() : []).filter(
    ({ memory: { provenance } }) =>
      (byAgent === undefined || provenance.agent === byAgent) &&
      (inThread === undefined || (inThread !== "" && provenance.thread?.startsWith(inThread))),
  );
  if (isGroup && group.length === 0) throw new HoldfastError("not-found", "No proposal from there is waiting.");
  if (!isGroup && ids.length === 0) throw new HoldfastError("invalid", "Name the proposals, by id or by agent.");
  return distinct([...ids.map((id) => requireWaiting(store, id)), ...group], ({ id }) => id);
}

/** One supersession would make the other proposals for that memory fail halfway through. */
function refuseRivals(proposals: ProposalRecord[]): void {
  const changing = proposals.filter(({ request }) => request.targets);
  for (const { id, request } of changing.filter((proposal) => proposal.request.action === "supersede")) {
    const rival = changing.find(
      (other) => other.id !== id && other.request.targets?.some((target) => request.targets?.includes(target)),
    );
    if (!rival) continue;
    const pair = `Proposals ${shortId(id)} and ${shortId(rival.id)}`;
    throw new HoldfastError("invalid", `${pair} change the same memory. Approve one of them, and reject the other.`);
  }
}

function planFor(workspace: Workspace, request: Request, confidence = 0): Plan {
  const { id, set, add, edit, reason, origin } = request;
  const targets = (request.targets ?? []).map((target) => currentTarget(workspace.store, id, target));
  const [target] = targets;
  if (target && edit) {
    const { metadata, ...fields } = edit.set ?? {};
    const records = twinsOf(workspace.store, target.content).filter(
      ({ journal }) => !request.private || journal === "personal",
    );
    return planEdit(workspace, target, records, {
      fields,
      metadata,
      addAnchors: edit.add?.anchors,
      addTags: edit.add?.tags,
      removeAnchors: edit.remove?.anchors,
      removeTags: edit.remove?.tags,
    });
  }
  const { ttl, metadata = {}, status, ...fields } = set;
  const details = {
    ...fields,
    confidence: Math.max(confidence, MEMORY_DEFAULTS.confidence),
    maxAgeDays: ttl?.maxAgeDays ?? null,
    maxIdleDays: ttl?.maxIdleDays ?? null,
    tags: add?.tags ?? [],
    metadata: Object.fromEntries(Object.entries(metadata).filter((pair): pair is [string, string] => pair[1] !== null)),
    private: request.private,
  };
  const given = { id, anchors: add?.anchors ?? [], origin };
  if (!target) return planAdd(workspace, details, given);
  // A successor that exists keeps the confidence that it has earned.
  const isNew = twinsOf(workspace.store, set.content).length === 0;
  return planSupersede(
    workspace,
    { ...details, confidence: isNew ? details.confidence : undefined, oldId: target.id, reason },
    given,
  );
}

function currentTarget(store: Store, proposal: string, id: string): StoredMemory {
  const memory = store.memory(id);
  if (memory && memory.status !== "deprecated") return memory;
  const fate = memory ? "has been retired since" : "is deleted, or not on this branch";
  throw new HoldfastError("invalid", `Proposal ${shortId(proposal)} changes memory ${shortId(id)}, which ${fate}.`);
}

function close(workspace: Workspace, proposals: ProposalRecord[], outcome: "approved" | "rejected", reason?: string) {
  commitInBatches(
    workspace,
    proposals.map(({ id }): Step[] => [
      { journal: "personal", operation: { op: "proposal.close", id, outcome, ...defined({ reason }) } },
    ]),
  );
}
