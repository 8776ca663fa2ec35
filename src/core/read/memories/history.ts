import { formatAnchor } from "../../model/anchors/anchor";
import type { Entry, OperationNamed } from "../../model/changes/change";
import { named } from "../../model/fold/entries";
import { flattenFields, provenanceOf } from "../../model/fold/memory-record";
import { compareEntries } from "../../model/fold/order";
import type { Provenance } from "../../model/memories/fields";
import { formatGuard } from "../../model/memories/guard";
import { shortId } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";

/** One change to a memory: who made it, and what differed. */
export interface HistoryItem extends Provenance {
  change: string;
  time: string;
  private: boolean;
  /** "created", "shared", "edited", "superseded" and so on. */
  action: string;
  reason?: string;
  /** The successor, for a supersession. */
  by?: string;
  differences: Difference[];
}

/** A field that changed has both sides. A member that was added to or removed from a list has one. */
export interface Difference {
  field: string;
  before?: unknown;
  after?: unknown;
}

type Write = OperationNamed<"memory.create" | "memory.update" | "proposal.create">;

const ACTIONS: Partial<Record<Entry["operation"]["op"], string>> = {
  "memory.update": "edited",
  "memory.verify": "verified",
  "memory.deprecate": "deprecated",
  "memory.supersede": "superseded",
  "memory.reinstate": "reinstated",
  "memory.delete": "deleted",
  "memory.restore": "restored",
  "proposal.create": "proposed",
};

/** The changes to some records, oldest first. A memory's private past comes before it was shared. */
export function historyOf(workspace: Ports<"modules" | "records">, ids: string[]): HistoryItem[] {
  const items = new Map<string, HistoryItem>();
  const written = new Map<string, { change: string; value: unknown }[]>();
  const entries = inDisplayOrder(ids.map((id) => workspace.records.history(id)));
  const verifying = new Set(named(entries, "memory.verify").map(({ change }) => change.id));
  for (const entry of entries) {
    const { operation, change } = entry;
    const isVerifying = operation.op === "memory.update" && verifying.has(change.id);
    const action = isVerifying ? "verified" : actionOf(entry, [...items.values()]);
    // The approval is already shown as the memory's creation.
    if (operation.op === "proposal.close" && action === "approved" && named(entries, "memory.create").length > 0)
      continue;
    // A merged memory that keeps a member's wording supersedes a record with the same content, which is not shown.
    if (operation.op === "memory.supersede" && ids.includes(operation.by)) continue;
    // One action on records with equal content is several operations, and is shown once.
    const key = `${change.id} ${action}`;
    const differences =
      operation.op === "memory.create" || operation.op === "memory.update" || operation.op === "proposal.create"
        ? differencesOf(workspace, operation, change.id, written)
        : [];
    if (isLinking(operation) || isVerifying) items.get(key)?.differences.push(...differences);
    if (items.has(key)) continue;
    items.set(key, {
      change: change.id,
      time: change.time,
      ...provenanceOf(change),
      private: entry.journal === "personal",
      action,
      reason: "reason" in operation ? operation.reason : undefined,
      by: "by" in operation ? operation.by : undefined,
      differences,
    });
  }
  return [...items.values()];
}

function isLinking(operation: Entry["operation"]): boolean {
  return operation.op === "memory.update" && operation.add?.links !== undefined;
}

function inDisplayOrder(histories: Entry[][]): Entry[] {
  const privatePasts = histories.flatMap((entries) =>
    entries.some((entry) => entry.journal === "shared")
      ? entries.filter(({ journal, operation }) => journal === "personal" && operation.op !== "proposal.close")
      : [],
  );
  const rest = histories.flat().filter((entry) => !privatePasts.includes(entry));
  return [...privatePasts.sort(compareEntries), ...rest.sort(compareEntries)];
}

function actionOf({ journal, change, operation }: Entry, earlier: HistoryItem[]): string {
  if (operation.op === "proposal.close") return operation.outcome;
  const action = isLinking(operation) ? "compared" : ACTIONS[operation.op];
  if (action) return action;
  if (operation.op === "memory.create" && operation.origin?.provenance?.mergedFrom) return "merged";
  if (earlier.at(-1)?.action === "proposed") return "approved";
  if (earlier.length === 0) return change.source.kind === "import" ? "imported" : "created";
  return journal === "shared" && earlier.every((item) => item.private) ? "shared" : "added again";
}

function differencesOf(
  workspace: Ports<"modules">,
  operation: Write,
  change: string,
  written: Map<string, { change: string; value: unknown }[]>,
): Difference[] {
  const update = operation.op === "memory.update" ? operation : undefined;
  const fields = Object.entries(flattenFields(operation.set)).map(([field, after]): Difference => {
    const earlier = written.get(`${operation.id} ${field}`) ?? [];
    written.set(`${operation.id} ${field}`, [...earlier, { change, value: after }]);
    // After concurrent edits, "before" is what this author saw, which need not be the previous write.
    const replaced = earlier.findLast((write) => update?.replaces?.[field]?.includes(write.change)) ?? earlier.at(-1);
    return update ? { field, before: replaced?.value ?? null, after } : { field, after };
  });
  const moduleName = (id: string) => workspace.modules.all().find((module) => module.id === id)?.fields.name ?? id;
  const { add, remove } = { ...update, add: operation.add };
  return [
    ...fields,
    ...listDifferences("anchor", remove?.anchors?.map(formatAnchor), add?.anchors?.map(formatAnchor)),
    ...(add?.links ?? []).map(({ to, kind }) => ({
      field: kind === "conflicts" ? "may conflict with" : "kept beside",
      after: shortId(to),
    })),
    ...listDifferences("tag", remove?.tags, add?.tags),
    ...listDifferences("guard", remove?.guards?.map(formatGuard), add?.guards?.map(formatGuard)),
    ...(remove?.pins ?? []).map((module) => ({ field: "module", before: moduleName(module) })),
    ...(add?.pins ?? []).map((pin) => ({ field: "module", after: moduleName(pin.module) })),
  ];
}

export function listDifferences(field: string, removed: string[] = [], added: string[] = []): Difference[] {
  return [
    ...removed.filter((member) => !added.includes(member)).map((before) => ({ field, before })),
    ...added.filter((member) => !removed.includes(member)).map((after) => ({ field, after })),
  ];
}
