import type { Entry, Operation, OperationNamed } from "../changes/change";
import { compareEntries } from "./order";

export type EntryNamed<Name extends Operation["op"]> = Entry & { operation: OperationNamed<Name> };

export function named<Name extends Operation["op"]>(entries: Entry[], ...names: Name[]): EntryNamed<Name>[] {
  return entries.filter((entry): entry is EntryNamed<Name> => (names as string[]).includes(entry.operation.op));
}

/**
 * One id's entries that count, in fold order. Once the shared journal holds the id, that journal alone describes it,
 * so a memory that was private first looks the same to its author as to the team.
 */
export function effectiveEntries(entries: Entry[]): Entry[] {
  const shared = entries.filter((entry) => entry.journal === "shared");
  return (shared.length > 0 ? shared : [...entries]).sort(compareEntries);
}

/** The entries whose change no later operation undoes. */
export function notUndone<T extends Entry>(entries: T[], undoers: { operation: { undoes: string[] } }[]): T[] {
  const undone = new Set(undoers.flatMap(({ operation }) => operation.undoes));
  return entries.filter((entry) => !undone.has(entry.change.id));
}
