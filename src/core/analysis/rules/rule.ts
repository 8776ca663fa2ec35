import type { AnchorInput } from "../../model/anchors/schema";
import type { MemoryType, Priority } from "../../model/memories/vocabulary";

/** Whose file it is. `agents` is AGENTS.md, which many tools read. */
export type Tool =
  "copilot" | "cursor" | "claude" | "agents" | "cline" | "memory-bank" | "windsurf" | "codetour" | "adr";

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
  type: MemoryType;
  content: string;
  anchors: AnchorInput[];
  priority?: Priority;
  /** Only a decision record has one. */
  status?: "active" | "candidate" | "deprecated";
  /** When the decision was made. */
  date?: string;
  /** The agent does not load it by itself. */
  isOnRequest?: boolean;
}
