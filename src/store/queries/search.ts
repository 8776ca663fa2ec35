import { VersionedCache } from "../../core/base/cache";
import type { Search, SearchIndex } from "../../core/ports/search";
import type { Store } from "../../core/ports/store";
import { SqlSearchIndex } from "../search/search-index";
import type { Database } from "../sql/database";
import { documentsOfRows, rowsOfDocuments, type SqlState } from "./state";

const MAX_CACHED_SUCCESSORS = 50_000;

export function search(state: SqlState, lookups: Pick<Store, "memories" | "records">): Search {
  const indexes = new VersionedCache<boolean, SearchIndex>(2);
  const successors = new VersionedCache<number, number[]>(MAX_CACHED_SUCCESSORS);
  const findSuccessors = (document: number) =>
    directSuccessors(state.database, document) ??
    documentsOfRows(
      state,
      rowsOfDocuments(state, [document]).flatMap(({ id }) =>
        lookups.memories.currentVersions(id).map((memory) => memory.id),
      ),
    );
  const successorsOf = (document: number) => successors.get(state.relations, document, () => findSuccessors(document));
  return {
    index: ({ includeProposals = false }) =>
      indexes.get(
        state.revision,
        includeProposals,
        () => new SqlSearchIndex(state.database, state.documents, includeProposals, successorsOf),
      ),
  };
}

/** A retired document's successor, if it has none or one that is current. A longer chain needs the records. */
function directSuccessors(database: Database, document: number): number[] | undefined {
  const sql = `SELECT
      (SELECT count(*) FROM memory_records CROSS JOIN supersessions ON old_id = id WHERE hash = unhex(item.content_hash)),
      (SELECT next.rowid FROM memory_items next WHERE next.id = item.superseded_by AND next.status != 'deprecated')
    FROM memory_items item WHERE item.rowid = ?`;
  const [[supersessions, next] = []] = database.rows<[number, number | null]>(sql, document);
  return supersessions === 0 ? [] : supersessions === 1 && next ? [next] : undefined;
}
