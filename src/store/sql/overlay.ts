import type { JournalName } from "../../core/model/changes/change";

/** The overlay is kept as two change files that are on no disk, under journal names that no scanner asks for. */
export const OVERLAY_OF = { shared: "shared overlay", personal: "personal overlay" } as const;

export type StoredJournal = JournalName | (typeof OVERLAY_OF)[JournalName];

export function journalOf(stored: StoredJournal): JournalName {
  return stored.startsWith("shared") ? "shared" : "personal";
}
