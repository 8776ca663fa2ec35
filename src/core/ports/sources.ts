import type { ChangeHeader, Entry, JournalName, Step } from "../model/changes/change";
import type { Exclusion, SourceRecord } from "../model/changes/sources";
import type { Guard } from "../model/memories/guard";

/** The rule files that were imported, and the overlay: the steps that an import of the followed ones would write now. */
export interface Sources {
  /** By path. */
  all(): readonly KnownSource[];
  /** What was last found out about each. */
  states(): ReadonlyMap<string, SourceState>;
  setStates(states: Map<string, SourceState>): void;
  overlay(): Entry[];
  /** The steps are folded after all changes, and are in no journal. */
  setOverlay(steps: Step[], header?: Omit<ChangeHeader, "id" | "clock">): void;
}

export interface KnownSource extends Omit<SourceRecord, "base" | "exclude" | "include"> {
  journal: JournalName;
  excluded: Exclusion[];
  /** This and `header` are absent for a file whose import recorded only its rules. */
  base?: string;
  /** Of the change that holds its latest record. */
  header?: ChangeHeader;
}

export interface Replacements {
  id: string;
  /** Those of its guards that the rules would suit. The halves of a split rule can each suit some. */
  guards: Guard[];
  /** The likeliest first. */
  ruleIds: string[];
}

export interface SourceState {
  /** Stands for the file's version and its record. The store empties it when one of the file's memories changes. */
  key: string;
  /** How the file compares with the journal. */
  standing: "same" | "changed" | "gone";
  /** Why it cannot be read. */
  problem?: string;
  /** A rule that a person overrode has left it, and must be recognised if it turns up in another file. */
  hasLostOverride?: boolean;
  /** The line of each memory's rule. */
  lines: Record<string, number>;
  /** For each memory whose rule `slim` moved, the file that has it. Its line is in that file's state. */
  moved: Record<string, string>;
  /** The memories that still apply though the file no longer says so. */
  drifted: string[];
  /** The memories that the overlay retires, because their rules were removed. */
  removed: string[];
  /** The guarded memories that stay in force though the file no longer has their rules. */
  held: string[];
  /** For a removed or held memory that people gave something: the rules that may have taken its place. */
  replacements: Replacements[];
  /** The memories that a person changed, whose rules changed in the file too. */
  bothChanged: { id: string; ruleId: string; content: string }[];
}
