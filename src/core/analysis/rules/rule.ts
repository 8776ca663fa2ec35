import type { AnchorInput } from "../../model/anchors/schema";
import type { MemoryType, Priority } from "../../model/memories/vocabulary";
import type { Tool } from "./formats";

export interface SourceFile {
  path: string;
  tool: Tool;
  /** The folder that it applies to, with its `/`, or "" for the workspace. */
  base: string;
}

/** What one memory is made from. */
export interface Rule {
  /** From 1. */
  line: number;
  /** For a rule of a section that `slim` moved: where it stands. `line` is then the pointer's. */
  moved?: { path: string; line: number };
  type: MemoryType;
  content: string;
  /** For a part of a long rule, all of that. It is what a release that did not split it has imported. */
  whole?: string;
  anchors: AnchorInput[];
  priority?: Priority;
  /** Only a decision record has one. */
  status?: "active" | "candidate" | "deprecated";
  /** When the decision was made. */
  date?: string;
  /** The agent does not load it by itself. */
  isOnRequest?: boolean;
}
