import { HoldfastError } from "../../base/errors";
import type { Exported, ExportTarget } from "../../ports/transfer";
import type { Workspace } from "../../ports/workspace";
import { DIALECTS, MARKDOWN_PAGE, type RuleFormat } from "./dialects";
import { exportJsonl, type ExportOptions, reasonNotToReplace } from "./jsonl";
import { FILE_PREFIX, renderMarkdownPage, renderRuleFiles } from "./rule-files";

export interface ExportInput extends ExportOptions, ExportTarget {
  format: "jsonl" | "markdown" | RuleFormat;
}

/** Rule files and Markdown say which files were out of date. JSONL gives its text, or with `out` how much was written. */
export type ExportResult = Exported | { text: string } | { files: string[]; lines: number };

export function exportMemories(workspace: Workspace, { format, out, check, ...options }: ExportInput): ExportResult {
  if (format === "jsonl") {
    if (check) throw new HoldfastError("invalid", "--check is for rule files and Markdown.");
    return exportLines(workspace, out, options);
  }
  if (options.includePrivate ?? options.history)
    throw new HoldfastError("invalid", "--private and --history are for JSONL.");
  return exportGenerated(workspace, { format, out, check });
}

/** Writes a tool's rule files, or the Markdown page. */
export function exportGenerated(
  workspace: Workspace,
  { format, ...target }: { format: "markdown" | RuleFormat } & ExportTarget,
): Exported {
  const { transfer, files } = workspace;
  if (format === "markdown") return transfer.writePage(MARKDOWN_PAGE, renderMarkdownPage(workspace).text, target);
  const { folder: usual, extension } = DIALECTS[format];
  // Cline also takes a single file by that name, and then has another place for a folder.
  const folder = format === "cline" && files.kindOf(usual) === "file" ? ".cline/rules" : usual;
  const place = { folder, prefix: FILE_PREFIX, extension };
  return transfer.writeRuleFiles(place, renderRuleFiles(workspace, { format }), target);
}

function exportLines(workspace: Workspace, out: string | undefined, options: ExportOptions): ExportResult {
  const { text, count } = exportJsonl(workspace, options);
  if (out === undefined) return { text };
  workspace.transfer.writeJsonl(out, text, {
    isPrivate: options.includePrivate === true,
    reasonToKeep: (existing) => reasonNotToReplace(existing, options, count),
  });
  return { files: [workspace.files.relative(out) ?? out], lines: count };
}
