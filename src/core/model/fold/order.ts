import { compareText } from "../../base/lists";
import type { ChangeHeader, Entry } from "../changes/change";

/** The logical clock comes first, so a wrong wall clock cannot put an effect before its cause. */
export function compareChanges(a: ChangeHeader, b: ChangeHeader): number {
  return a.clock - b.clock || compareText(a.time, b.time) || compareText(a.id, b.id);
}

export function compareEntries(a: Entry, b: Entry): number {
  return (
    compareChanges(a.change, b.change) ||
    a.position - b.position ||
    // Only a copied and edited file gets this far. The order must still not depend on which arrived first.
    compareText(JSON.stringify(a), JSON.stringify(b))
  );
}
