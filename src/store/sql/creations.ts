import type { StoredAnchor } from "../../core/model/anchors/anchor";
import type { OperationNamed } from "../../core/model/changes/change";
import type { Database } from "./database";

// A new memory's text and snapshots are most of its operation, and its row has them too. They are stored once, with the
// row, and put back into the operation when that is read.

type Creation = OperationNamed<"memory.create">;

/** `lists` is the row's key in `memory_lists`. */
export type ShortCreation = Creation & { lists: number };

/** `creation` is all that made the row, and has no anchor twice. */
export function shorten(creation: Creation, lists: number): ShortCreation {
  const { set, add } = creation;
  // The fold gives a snapshot its change's commit, so whether it had its own is kept here.
  const anchors = add?.anchors?.map((anchor) =>
    anchor.snapshot ? { ...anchor, snapshot: { commit: anchor.snapshot.commit } } : anchor,
  );
  return { ...creation, set: { ...set, content: "" }, add: anchors ? { ...add, anchors } : add, lists };
}

export function restore(database: Database, short: ShortCreation, file: number, position: number): Creation {
  const { lists, ...creation } = short;
  const sql = `SELECT json_array(coalesce(nullif(content, ''), (SELECT content FROM memory_items WHERE id = target_id)),
      json((SELECT json -> 0 FROM memory_lists WHERE key = ?)))
    FROM operations WHERE target_id = ? AND file_key = ? AND position = ?`;
  const [content, inRow] = database.json<unknown>(sql, lists, creation.id, file, position) as [string, StoredAnchor[]];
  creation.set.content = content;
  creation.add?.anchors?.forEach((anchor, place) => {
    const { commit, ...snapshot } = inRow[place]?.snapshot ?? {};
    if (anchor.snapshot) anchor.snapshot = { ...snapshot, ...anchor.snapshot };
  });
  return creation;
}
