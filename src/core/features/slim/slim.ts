import { attempt, HoldfastError } from "../../base/errors";
import type { FileChange } from "../../ports/transfer";
import type { Workspace } from "../../ports/workspace";
import { commit } from "../../write/commit";
import { importRules } from "../import/rules";
import { followSources } from "../sources/follow";
import { planSlim, type SlimPlan, type SlimRequest } from "./plan";

/**
 * Carries out a plan. The rule file is replaced in one step, after its sections are on disk and before they are removed,
 * so a failure at any point leaves each section in some file.
 */
export function slim(workspace: Workspace, request: SlimRequest): SlimPlan {
  const { files, transfer } = workspace;
  const plan = planSlim(workspace, request);
  const [main, ...others] = plan.changes;
  if (!main) return plan;
  const unsaved = plan.changes.find(({ path, before }) => files.asSaved(() => files.read(path)) !== before);
  if (unsaved) throw new HoldfastError("invalid", `${unsaved.path} has unsaved changes. Save or undo them first.`);
  if (request.version !== undefined && request.version !== plan.version)
    throw new HoldfastError("invalid", `${main.path} has changed since the plan was made. Try again.`);

  if (request.undo) {
    // A teammate on version 0.1 may have imported these rules under the moved files. They go back to their own first.
    const theirs = workspace.records.importedRules().filter(({ path }) => others.some((other) => other.path === path));
    commit(workspace, [], { dependsOn: theirs.map(({ id }) => id), allowSecret: true });
    replace(workspace, main);
    for (const { path } of others) transfer.removeFile(path);
    record(workspace, others, false);
  } else {
    replace(workspace, { ...main, after: main.before });
    if (!plan.isImported) importRules(workspace, { paths: [`./${main.path}`] });
    const created: FileChange[] = [];
    try {
      for (const change of others.filter(({ before }) => before === undefined)) {
        transfer.createFile(change.path, change.after ?? "");
        created.push(change);
      }
      record(workspace, others, true);
      replace(workspace, main);
    } catch (error) {
      if (files.asSaved(() => files.read(main.path)) === main.before)
        for (const { path } of created) attempt(() => transfer.removeFile(path));
      throw error;
    }
  }
  files.refresh();
  followSources(workspace);
  return plan;
}

function replace({ transfer }: Workspace, { path, before = "", after = "" }: FileChange): void {
  if (!transfer.replaceText(path, { before, after }))
    throw new HoldfastError("invalid", `${path} is not saved as UTF-8, so it was left as it is.`);
}

/** They are followed so that an edit to one is noticed, and so that version 0.1 finds the rules there. */
function record(workspace: Workspace, moved: FileChange[], followed: boolean): void {
  const sources = moved.map(({ path }) => ({
    journal: "shared" as const,
    record: { path, tool: "copilot", base: "", followed },
  }));
  commit(workspace, [], { sources });
}
