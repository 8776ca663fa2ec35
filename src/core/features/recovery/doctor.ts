import type { Problem } from "../../ports/store";
import { workflowProblems } from "../work/workflows";
import type { Workspace } from "../../ports/workspace";

export interface Diagnosis {
  /** Current and retired. */
  memories: number;
  problems: Problem[];
}

/** Names each file that is set aside, held or waiting. None of them hides anything else. */
export function diagnose(workspace: Workspace): Diagnosis {
  const { store } = workspace;
  return {
    memories: store.count({ includeSuperseded: true }),
    problems: [...store.problems(), ...workflowProblems(workspace)],
  };
}
