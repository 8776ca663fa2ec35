import { gitFailed } from "../../base/errors";
import type { Problem } from "../../ports/store";
import type { Ports } from "../../ports/workspace";
import { scopeProblems } from "../../read/sources/moved";
import { workflowProblems } from "../work/workflows";

export interface Diagnosis {
  /** Current and retired. */
  memories: number;
  problems: Problem[];
}

/** Names each file that is set aside, held or waiting. None of them hides anything else. */
export function diagnose(
  workspace: Ports<"files" | "fold" | "git" | "memories" | "sources" | "workflowFiles">,
): Diagnosis {
  const error = workspace.files.listingError();
  const git: Problem[] = error ? [{ kind: "git", path: ".git", message: gitFailed(error).message }] : [];
  return {
    memories: workspace.memories.count({ includeSuperseded: true }),
    problems: [
      ...git,
      ...checkoutProblems(workspace).problems,
      ...workspace.fold.problems(),
      ...workflowProblems(workspace),
      ...scopeProblems(workspace),
    ],
  };
}

/** What hides memories from every answer. */
export function checkoutProblems({ git }: Ports<"git">): { problems: Problem[] } {
  const message = "This sparse checkout leaves the memories out. To get them, run: git sparse-checkout add .holdfast";
  return { problems: git.omitsStore() ? [{ kind: "sparse", path: ".holdfast", message }] : [] };
}
