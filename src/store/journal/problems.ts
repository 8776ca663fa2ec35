import type { JournalName } from "../../core/model/changes/change";
import { redactFile } from "../../core/model/changes/redact";
import { shortId } from "../../core/model/memories/vocabulary";
import type { Problem } from "../../core/ports/store";
import { bestEffort, linkBetween, lstat } from "../../disk/files";
import { UNMET_NEEDS } from "../fold/ingest";
import { inside, type Layout } from "../layout";
import type { Database } from "../sql/database";
import type { JournalFiles } from "./files";

export const LINK_MESSAGE = "It is a symbolic link, which Holdfast does not follow.";

export function fileProblems(database: Database, layout: Layout, files: JournalFiles): Problem[] {
  return database
    .rows<[JournalName, string, Problem["kind"] | null, string | null, string | null]>(
      `SELECT journal, name, problem, message, (${UNMET_NEEDS}) FROM change_files file
       WHERE (waiting OR problem IS NOT NULL) AND journal NOT LIKE '% overlay' ORDER BY journal DESC, name`,
    )
    .map(([journal, name, problem, message, need]) => ({
      kind: problem ?? "waiting",
      path: layout.show(files.pathOf(journal, name)),
      message: message ?? `It waits for ${shortId(need ?? "")}, a memory or module that this branch does not have.`,
    }));
}

export function folderProblems(layout: Layout): Problem[] {
  const { store, local, personal } = layout;
  const places = [
    inside(store, "journal"),
    inside(local, "memory.db"),
    inside(local, "tmp"),
    inside(personal, "journal"),
  ];
  const links = new Set(places.flatMap(({ base, path }) => linkBetween(base, path) ?? []));
  const problems = [...links].map((link): Problem => ({
    kind: "link",
    path: layout.show(link),
    message: LINK_MESSAGE,
  }));
  if (!lstat(local.path) || !layout.options.isLocalTracked()) return problems;
  const path = layout.show(local.path);
  const message = `Git tracks files here, so Holdfast neither trusts nor updates them. Run: git rm -r --cached ${path}`;
  return [...problems, { kind: "tracked", path, message }];
}

/** This clone's copies of redacted changes that could not be redacted themselves, as in a read-only `.git`. */
export function copyProblems(
  database: Database,
  layout: Layout,
  files: JournalFiles,
  forgotten: Set<string>,
): Problem[] {
  const sql = `SELECT name, min(target_id) FROM operations CROSS JOIN change_files ON key = file_key
    WHERE target_id IN (SELECT value FROM json_each(?)) AND op = 'memory.redacted' AND journal = 'shared' GROUP BY name`;
  return database.rows<[string, string]>(sql, JSON.stringify([...forgotten])).flatMap(([name, id]): Problem[] => {
    if (redactFile(bestEffort(() => files.read("copies", name)) ?? "", forgotten) === undefined) return [];
    const message = `It still holds forgotten text. Make it writable, then run: holdfast forget --yes ${id}`;
    return [{ kind: "unredacted", path: layout.show(files.pathOf("copies", name)), message }];
  });
}
