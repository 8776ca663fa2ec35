/** The files that are imported and exported. Their paths are absolute, and may be outside the workspace. */
export interface TransferFiles {
  /** Throws, naming the cause, if the file cannot be read or is too large. */
  read(absolutePath: string): string;
  /** Makes a tool's folder hold these files, and no others that Holdfast wrote. */
  writeRuleFiles(place: RuleFolder, files: { name: string; text: string }[], options: ExportTarget): Exported;
  /** Writes one Markdown page, by default under this name at the top of the workspace. */
  writePage(name: string, text: string, options: ExportTarget): Exported;
  /** Edits a workspace file, named by its relative path. False, with nothing written, unless it is `before` in UTF-8. */
  replaceText(path: string, change: { before: string; after: string }): boolean;
  /** Makes a workspace file, named by its relative path. It throws if something is there, or git would ignore it. */
  createFile(path: string, text: string): void;
  /** Its folder goes too, if that is left empty. */
  removeFile(path: string): void;
  /** `reasonToKeep` gets the text of a file that is in the way, and says why it must stay, if it must. */
  writeJsonl(
    absolutePath: string,
    text: string,
    options: { isPrivate: boolean; reasonToKeep: (existing: string) => string | undefined },
  ): void;
}

/** Where a tool reads rule files, relative to the workspace, and how Holdfast names its own there. */
export interface RuleFolder {
  folder: string;
  prefix: string;
  extension: string;
}

export interface ExportTarget {
  /** An absolute path, in place of the usual one. */
  out?: string;
  /** Compares, and writes nothing. */
  check?: boolean;
}

export interface Exported {
  /** The files that make up the export. */
  files: string[];
  /** Those that were missing, differed or are no longer wanted. With `check` they still are. */
  outdated: string[];
}

/** An absent text stands for a file that is not there. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}
