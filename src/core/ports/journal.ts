import type { Change, JournalName } from "../model/changes/change";

/** The change files themselves. */
export interface Journal {
  /** Returns once the change is on disk. */
  append(journal: JournalName, change: Change): void;
  /** Every change file that can be read, exactly as written. */
  files(): ChangeFile[];
  /** This clone's copies of the shared changes that were written here. */
  copies(): ChangeFile[];
  /** Puts a change file back under its own name. */
  put(file: ChangeFile): void;
  /** Rewrites the change files and copies for which `edit` returns new text. It throws only after trying them all. */
  rewrite(edit: (text: string) => string | undefined): void;
}

export interface ChangeFile {
  journal: JournalName;
  /** `YYYY-MM/<file>.json`, below its journal's folder. */
  name: string;
  text: string;
}
