import type { HoldfastError } from "../base/errors";

/** The files and folders that the user has pointed at. A path is absolute, or relative to the workspace. */
export interface EvidenceFiles {
  /** How a path is listed: relative if it is inside the workspace. */
  nameOf(path: string): string;
  sources(): string[];
  add(path: string): void;
  remove(path: string): void;
  filesIn(source: string): EvidenceFile[];
}

export interface EvidenceFile {
  path: string;
  /** Differs whenever its text may. */
  stamp: string;
  /** Its text, or why there is none. */
  read(): string | HoldfastError;
}
