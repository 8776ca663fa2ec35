import { applyReplacements } from "../../analysis/guards/apply-edit";
import { applySketch } from "../../analysis/guards/apply-sketch";
import { applyCellEdit } from "../../analysis/guards/notebook";
import { cached } from "../../base/cache";
import { LIMITS } from "../../base/limits";
import type { ProposedEdit } from "../../model/hook-events";
import type { WorkspaceFiles } from "../../ports/files";
import type { Revision } from "../../read/guards/new-violations";

/** The files that some edits would change, before and after. */
export function revisionsOf(files: Pick<WorkspaceFiles, "inspect" | "relative">, edits: ProposedEdit[]): Revision[] {
  const revisions = new Map<string, Revision>();
  const revisionOf = (absolute: string) => {
    const path = files.relative(absolute);
    if (!path) return undefined;
    return cached(revisions, path, () => {
      const now = files.inspect(path, LIMITS.guardedFileBytes);
      return { path, before: typeof now === "string" ? now : undefined, after: now };
    });
  };
  for (const edit of edits) {
    const revision = revisionOf(edit.path);
    if (!revision) continue;
    const old = typeof revision.after === "string" ? revision.after : "";
    if (edit.kind === "write") revision.after = edit.text;
    else if (edit.kind === "remove") revision.after = { problem: "absent" };
    else if (edit.kind === "sketch") revision.after = applySketch(old, edit.text);
    else if (edit.kind === "cell") {
      // A notebook that is too large to read is checked by its new cell alone.
      revision.after = applyCellEdit(old, edit);
    } else {
      const text = applyReplacements(old, edit.replacements) ?? revision.after;
      const target = edit.movedTo === undefined ? revision : revisionOf(edit.movedTo);
      revision.after = { problem: "absent" };
      if (target) target.after = text;
    }
  }
  return [...revisions.values()].filter(({ before, after }) => before !== after);
}
