import { distinct } from "../../base/lists";
import { renameFolders } from "../../model/anchors/glob";
import type { Step } from "../../model/changes/change";
import { isCurrent } from "../../model/fold/memory-record";
import { replacing, sameValue } from "../../model/fold/registers";
import type { CommitPorts, Ports } from "../../ports/workspace";
import { anchoredAt } from "../../read/following/moved-here";
import { recordsWithContent } from "../../read/memories/lookup";
import { commitInBatches } from "../../write/commit";
import { replaceAnchors } from "../../write/memories/reanchor";

export interface Rename {
  from: string;
  to: string;
}

/**
 * Takes anchors and module patterns along with renamed files and folders, in one change. Snapshots stay as they
 * are, so code that had changed still says so.
 */
export function recordRenames(
  workspace: CommitPorts & Ports<"anchors" | "memories" | "modules" | "progress" | "records">,
  { renames }: { renames: Rename[] },
): { changed: number } {
  const ids = renames.flatMap(({ from }) =>
    ["", "./", "!", "!./"].flatMap((sign) => anchoredAt(workspace, sign + from)),
  );
  const memories = distinct(
    ids.flatMap((id) => workspace.memories.get(id) ?? []),
    ({ id }) => id,
  );
  const anchorSteps = memories.map(({ content }) =>
    replaceAnchors(recordsWithContent(workspace, content).filter(isCurrent), (anchor) => ({
      ...anchor,
      path: renamed(anchor.path, renames, anchor.kind === "glob"),
    })),
  );
  const moduleSteps = workspace.modules.all().map(({ id, fields, heads }): Step[] => {
    const filePatterns = fields.filePatterns.map((pattern) => renamed(pattern, renames, true));
    if (sameValue(filePatterns, fields.filePatterns)) return [];
    return [
      {
        journal: "shared",
        operation: { op: "module.update", id, set: { filePatterns }, replaces: replacing(heads, ["filePatterns"]) },
      },
    ];
  });
  const groups = [...anchorSteps, ...moduleSteps].filter((steps) => steps.length > 0);
  // Nothing but paths is new, so what was allowed before is allowed again.
  commitInBatches(workspace, groups, { allowSecret: true });
  return { changed: groups.length };
}

function renamed(text: string, renames: Rename[], isGlob: boolean): string {
  const [, sign = "", path = text] = (isGlob && /^(!?)(?:\.\/)?(.*)$/s.exec(text)) || [];
  // A pattern with no slash matches at any depth, so no rename affects it.
  const rename =
    isGlob && !text.includes("/") ? undefined : renames.find(({ from }) => `${path}/`.startsWith(`${from}/`));
  if (!rename)
    return isGlob
      ? text.slice(0, text.length - path.length) + renameFolders(path, (folder) => renamed(folder, renames, false))
      : text;
  const now = rename.to + path.slice(rename.from.length);
  return sign + (isGlob && !now.includes("/") ? `./${now}` : now);
}
