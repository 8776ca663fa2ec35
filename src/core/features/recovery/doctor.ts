import type { Problem } from "../../ports/store";
import type { Ports } from "../../ports/workspace";
import { workflowProblems } from "../work/workflows";

export interface Diagnosis {
  /** Current and retired. */
  memories: number;
  problems: Problem[];
}

/** Names each file that is set aside, held or waiting. None of them hides anything else. */
export function diagnose(workspace: Ports<"fold" | "memories" | "workflowFiles">): Diagnosis {
  return {
    memories: workspace.memories.count({ includeSuperseded: true }),
    problems: [...workspace.fold.problems(), ...workflowProblems(workspace)],
  };
}
