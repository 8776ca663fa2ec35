import { foldProposal, type ProposalRecord } from "../../core/model/fold/proposal-record";
import { hashContent } from "../../core/model/memories/fields";
import type { Database, SqlValue } from "./database";
import { readEntries } from "./operations";

/** Adds to `hashes` the contents whose row the proposal had, or may now have. */
export function writeProposal(
  database: Database,
  id: string,
  proposal: ProposalRecord | undefined,
  hashes: Set<string>,
) {
  const sql = "DELETE FROM proposals WHERE id = ? RETURNING content_hash";
  for (const [hash] of database.rows<[string | null]>(sql, id)) if (hash) hashes.add(hash);
  if (!proposal) return;
  const { state, request, key, ageKey } = proposal;
  // A change to memories often reads as one of them does, and no two rows may have one hash.
  const hash = state === "waiting" ? hashContent(request.action === "add" ? request.set.content : `\0${id}`) : null;
  if (hash) hashes.add(hash);
  database.run("INSERT INTO proposals VALUES (?, ?, ?, ?, ?, ?)", id, state, request.action, key, hash, ageKey);
}

/** Oldest first. */
export function selectProposals(database: Database, condition: string, ...parameters: SqlValue[]): ProposalRecord[] {
  return database
    .texts(`SELECT id FROM proposals WHERE ${condition} ORDER BY age_key`, ...parameters)
    .flatMap((id) => foldProposal(readEntries(database, id)) ?? []);
}
