import type { JournalName } from "../../core/model/changes/change";
import { type Database, LAST } from "../sql/database";
import { type JournalScanner, type KnownFolder, MANY_FILES } from "./scanner";

// What a database holds of a journal's files, which is where its scanner starts.

export function knownFiles(database: Database, journal: JournalName) {
  const sql = "SELECT json_group_array(json_array(name, stamp)) FROM change_files WHERE journal = ?";
  return database.json<[name: string, stamp: string]>(sql, journal);
}

/** With `quickly`, a folder whose signature is as it was saved is not looked into at first. */
export function resumeScanner(database: Database, journal: JournalName, scanner: JournalScanner, quickly: boolean) {
  const folders = database
    .rows<[string, number, string | null]>(
      "SELECT folder, files, signature FROM journal_folders WHERE journal = ?",
      journal,
    )
    .map(([folder, files, signature]): KnownFolder => ({ folder, files, ...(quickly && signature && { signature }) }));
  const sql = `SELECT json_group_array(json_array(substr(name, length(?2) + 1), stamp)) FROM change_files
    WHERE journal = ?1 AND name >= ?2 AND name < ?2 || ?3 AND NOT instr(substr(name, length(?2) + 1), '/')`;
  scanner.reset(folders, (folder) => database.json<[string, string]>(sql, journal, folder, LAST));
}

/** Whether a large folder has a signature that is not saved yet. Saving it lets the next start skip that folder. */
export function hasUnsavedFolderSignatures(database: Database, journal: JournalName, scanner: JournalScanner): boolean {
  const sql = "SELECT 1 FROM journal_folders WHERE journal = ? AND folder = ? AND files >= ? AND signature IS NOT ?";
  return scanner
    .signatures()
    .some(([folder, now]) => database.numbers(sql, journal, folder, MANY_FILES, now).length > 0);
}

export function writeFolders(database: Database, journal: JournalName, scanner: JournalScanner): void {
  database.run("DELETE FROM journal_folders WHERE journal = ?", journal);
  // An empty stamp is that of a file that could not be read, which the next process must try again.
  database.run(
    `INSERT INTO journal_folders
     SELECT ?1, folder, files, iif(is_read, (SELECT value ->> 1 FROM json_each(?2) WHERE value ->> 0 = folder), NULL)
     FROM (SELECT substr(name, 1, instr(name, '/')) AS folder, count(*) AS files, min(stamp != '') AS is_read
           FROM change_files WHERE journal = ?1 GROUP BY 1)`,
    journal,
    JSON.stringify(scanner.signatures()),
  );
}
