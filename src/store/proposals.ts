import { foldProposal, keyOf, type ProposalRecord } from "../core/fold/proposal-record";
import { hashContent } from "../core/memories/fields";
import type { Database, SqlValue } from "./database";
import { readEntries } from "./records";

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
  const { state, request, ageKey } = proposal;
  const isNewText = !request.edit || request.edit.set?.content !== undefined;
  const hash = state === "waiting" && isNewText ? hashContent(request.set.content) : null;
  if (hash) hashes.add(hash);
  database.run("INSERT INTO proposals VALUES (?, ?, ?, ?, ?)", id, state, keyOf(request), hash, ageKey);
}

/** Oldest first. */
export function selectProposals(database: Database, condition: string, ...parameters: SqlValue[]): ProposalRecord[] {
  return database
    .texts(`SELECT id FROM proposals WHERE ${condition} ORDER BY age_key`, ...parameters)
    .flatMap((id) => foldProposal(readEntries(database, id)) ?? []);
}
