import type { Entry, Operation, Step } from "../model/changes/change";
import { OVERLAY_ID } from "../model/changes/sources";

/**
 * The entries of the overlay that some steps build on, and the rest. A rule's new wording and the supersession of its
 * old one go together. Forgetting needs nothing, and must not first write the text that it erases.
 */
export function splitOverlay(
  overlay: Entry[],
  steps: Step[],
  dependsOn: string[] = [],
): { needed: Entry[]; rest: Entry[] } {
  if (overlay.length === 0) return { needed: [], rest: [] };
  const ids = new Set([
    ...dependsOn,
    ...steps.filter(({ operation }) => operation.op !== "memory.forget").flatMap(idsOf),
  ]);
  const isNeeded = (entry: Entry) => idsOf(entry).some((id) => ids.has(id));
  for (let size = 0; size < ids.size;) {
    size = ids.size;
    for (const id of overlay.filter(isNeeded).flatMap(idsOf)) ids.add(id);
  }
  return { needed: overlay.filter(isNeeded), rest: overlay.filter((entry) => !isNeeded(entry)) };
}

/** An operation that replaces or undoes part of the overlay, once that part is written as the change `id`. */
export function withOverlayAs(id: string, operation: Operation): Operation {
  const rename = (ids: string[]) => ids.map((each) => (each === OVERLAY_ID ? id : each));
  if ("undoes" in operation) return { ...operation, undoes: rename(operation.undoes) };
  if (operation.op !== "memory.update" || !operation.replaces) return operation;
  const replaces = Object.entries(operation.replaces).map(([field, ids]) => [field, rename(ids)] as const);
  return { ...operation, replaces: Object.fromEntries(replaces) };
}

function idsOf({ operation }: Step): string[] {
  return operation.op === "memory.supersede" ? [operation.id, operation.by] : [operation.id];
}
