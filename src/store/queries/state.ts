import type { StoredMemory } from "../../core/model/memories/memory";
import type { Documents } from "../search/documents";
import type { Database } from "../sql/database";

/** What the queries read. The store changes these fields in place, so a query must look them up on each call. */
export interface SqlState {
  database: Database;
  documents: Documents;
  /** Counts the rebuilds. Each database numbers its documents from the start. */
  generation: number;
  /** A cache key that is replaced whenever anything changes. */
  revision: object;
  /** A cache key that is replaced too, except when the change only added memories that are related to no other. */
  relations: object;
}

export function documentsOfRows({ documents }: SqlState, rowIds: string[]): number[] {
  const found = documents.documentsOf(rowIds);
  return rowIds.flatMap((id) => found.get(id) ?? []);
}

export function rowsOfDocuments(state: SqlState, documents: number[]): StoredMemory[] {
  return [...state.documents.memoriesOf(documents).values()];
}
