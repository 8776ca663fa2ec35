import { compareText } from "../../base/lists";
import { defined } from "../../base/objects";
import { anchorKey } from "../anchors/anchor";
import type { Entry, OperationNamed } from "../changes/change";
import { hashContent, type Metadata } from "../memories/fields";
import { formatGuard } from "../memories/guard";
import type { ProposalState, StoredMemory } from "../memories/memory";
import { named } from "./entries";
import { ageKeyOf, flattenFields, MEMORY_DEFAULTS, provenanceOf } from "./memory-record";
import { compareEntries } from "./order";

const PROPOSAL_CONFIDENCE = 0.6;

export type Request = OperationNamed<"proposal.create">;
export type Asked = Omit<Request, "id" | "op">;

/** What an agent or an extractor asked for, and what became of it. Only the personal journal can hold one. */
export interface ProposalRecord {
  id: string;
  state: ProposalState;
  request: Request;
  /** Of what was first asked, which a person's edit must not bring back. */
  key: string;
  /** How it would read once approved. */
  memory: StoredMemory;
  ageKey: string;
}

export function foldProposal(all: Entry[]): ProposalRecord | undefined {
  const entries = all.filter(({ journal }) => journal === "personal").sort(compareEntries);
  const versions = named(entries, "proposal.create");
  const [first, last] = [versions[0], versions.at(-1)];
  if (!first || !last || named(all, "memory.forget").length > 0) return undefined;
  const request = last.operation;
  const { id, action, targets = [], set, add, reason, origin } = request;
  // Writing it again takes a rejection back.
  const closing = named(
    entries.slice(entries.findLastIndex(({ operation }) => operation === request)),
    "proposal.close",
  ).at(-1);
  // Approving writes the memory first, so a crash before the proposal is closed still leaves it approved.
  const state = named(all, "memory.create").length > 0 ? "approved" : (closing?.operation.outcome ?? "waiting");
  const { metadata = {}, ...fields } = set;
  const memory: StoredMemory = {
    id,
    ...MEMORY_DEFAULTS,
    ...defined(fields),
    type: set.type,
    content: set.content,
    status: state === "waiting" ? "candidate" : "deprecated",
    confidence: PROPOSAL_CONFIDENCE,
    supersededBy: null,
    anchors: add?.anchors ?? [],
    tags: add?.tags ?? [],
    guards: add?.guards ?? [],
    metadata: Object.fromEntries(Object.entries(metadata).filter(([, value]) => value !== null)) as Metadata,
    private: true,
    provenance: { ...provenanceOf(first.change), ...origin?.provenance },
    createdAt: first.change.time,
    updatedAt: (closing ?? last).change.time,
    deprecatedAt: closing?.change.time ?? null,
    lastVerified: null,
    proposal: {
      action,
      targets,
      state,
      ...defined({ reason, verdict: closing?.operation.reason, staysPrivate: request.private }),
      conflicts: add?.links?.map(({ to }) => to) ?? [],
    },
  };
  return { id, state, request, key: keyOf(first.operation), memory, ageKey: ageKeyOf(first, first.change.time) };
}

/** Equal for two requests that bring the same new text, by whatever action, or that ask for the same change. */
export function keyOf({ action, targets = [], successor, set, edit }: Asked): string {
  const bringsText = edit ? edit.set?.content !== undefined : action !== "merge" && !successor;
  if (bringsText) return wordingKey(set.content);
  const members = [edit?.add, edit?.remove].map((side) => [
    side?.anchors?.map(anchorKey).sort(),
    side?.tags?.toSorted(),
    ...(side?.guards?.map(formatGuard).sort() ?? []),
  ]);
  const fields = Object.entries(flattenFields(edit?.set)).sort(([a], [b]) => compareText(a, b));
  return hashContent(JSON.stringify([action, targets.toSorted(), successor, fields, members]));
}

/** The same whatever the letter case, the spacing or the last full stop. */
export function wordingKey(content: string): string {
  return hashContent(`wording ${content.toLowerCase().replace(/[\s`]+|[.!。]$/gu, "")}`);
}
