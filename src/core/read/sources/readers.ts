import { posix } from "node:path";
import type { Tool } from "../../analysis/rules/rule";
import type { JournalName } from "../../model/changes/change";
import { isCurrent } from "../../model/fold/memory-record";
import type { Memory } from "../../model/memories/memory";
import type { Ports } from "../../ports/workspace";
import { recordsWithContent } from "../memories/lookup";
import { importedAs } from "./imported";

/** The rule files that each agent loads by itself, by a part of the name that it gives. */
const READERS: [RegExp, Tool[]][] = [
  [/^claude([- ]?code)?$/i, ["claude"]],
  [/cursor/i, ["cursor", "agents"]],
  [/cline/i, ["cline", "agents"]],
  [/windsurf|devin/i, ["windsurf", "agents"]],
  [/copilot|^vscode$|^visual studio code/i, ["copilot"]],
  [/codex/i, ["agents"]],
];

/** The rule file from which an agent has this memory already, in the same words. `journal` narrows it to one journal's. */
export function fileReadBy(
  workspace: Ports<"files" | "records">,
  agent: string,
  memory: Pick<Memory, "content" | "provenance">,
  journal?: JournalName,
): string | undefined {
  const tools = READERS.find(([name]) => name.test(agent))?.[1];
  if (!tools || memory.provenance.tool === undefined) return undefined;
  // CLAUDE.md is often a link to AGENTS.md, or only imports it.
  const isBehindClaudeFile = (path: string) => {
    const sibling = posix.join(posix.dirname(path), "CLAUDE.md");
    return (
      workspace.files.realPath(sibling) === path ||
      /^@(\.\/)?AGENTS\.md\s*$/im.test(workspace.files.read(sibling) ?? "")
    );
  };
  return recordsWithContent(workspace, memory.content).find((record) => {
    if (journal && record.journal !== journal) return false;
    const { tool, file = "", onRequest } = record.provenance;
    const isLoaded =
      tools.some((own) => own === tool) || (tool === "agents" && tools.includes("claude") && isBehindClaudeFile(file));
    return (
      isLoaded &&
      !onRequest &&
      isCurrent(record) &&
      workspace.files.kindOf(file) &&
      !importedAs(workspace, record.id)?.isOverridden
    );
  })?.provenance.file;
}
