// What passes between an agent's hooks and the core. Nothing here knows a client. Paths are absolute.

/** A change to one file that an agent is about to make. */
export type ProposedEdit = { path: string } & (
  | { kind: "write"; text: string }
  | { kind: "remove" }
  /** New and old lines, with a comment such as "...existing code..." for each part that is left out. */
  | { kind: "sketch"; text: string }
  | ({ kind: "cell" } & CellEdit)
  | { kind: "replace"; replacements: Replacement[]; movedTo?: string }
);

/** An edit to one cell of a notebook. */
export interface CellEdit {
  /** Its id or its number. A new cell comes after it. */
  cell: string;
  mode: "replace" | "insert" | "delete";
  type?: string;
  source: string;
}

export interface Replacement {
  old: string;
  text: string;
  /** Every occurrence, and not only the first. */
  isGlobal?: boolean;
  /** For an insertion: the line, from 1, that the text goes before. */
  beforeLine?: number;
  /** From a patch: `old` is whole lines, which come after the previous replacement and after the line `below`. */
  hunk?: { below?: string };
}

/** One thing to tell an agent. It is told again only under another key. */
export interface Item {
  key: string;
  /** A list item in Markdown. */
  text: string;
  /** The same for a person, where that differs. */
  plain?: string;
  /** For a violation or a waiver. */
  memoryId?: string;
}
