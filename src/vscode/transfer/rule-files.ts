import * as vscode from "vscode";
import { sourceAt, TOOL_NAMES } from "../../core/analysis/rules/discover";
import { setContext } from "../workspace/context-keys";
import type { Services } from "../workspace/feature";

const MAX_FOUND = 500;
/** Candidates for a quick search, which `sourceAt` then checks. The import itself also finds rarer ones. */
const COMMON_RULE_FILES = [
  ...["AGENTS.md", "CLAUDE.md", ".cursorrules", ".windsurfrules", ".clinerules", "copilot-instructions.md"],
  ...["*.instructions.md", "*.mdc", "*.tour", "rules/*.md", ".clinerules/*", "memory-bank/*.md"],
  ...["adr", "adrs", "ADR", "decisions", "decision-records", "architecture-decisions"].map((name) => `${name}/**/*.md`),
];

/** Tells the empty view which kinds of rule file there are. It uses the editor's file search, so no store is opened. */
export async function setRuleFileContext({ roots }: Services): Promise<void> {
  const pattern = `{${COMMON_RULE_FILES.map((name) => `**/${name}`).join(",")}}`;
  const found = vscode.workspace.isTrusted
    ? await vscode.workspace.findFiles(pattern, "**/{node_modules,vendor,.git}/**", MAX_FOUND)
    : [];
  const tools = new Set<string | undefined>(found.map((uri) => sourceAt(roots.locate(uri)?.path ?? "")?.tool));
  tools.delete(undefined);
  for (const tool of Object.keys(TOOL_NAMES)) setContext(`found.${tool}`, tools.has(tool));
  setContext("foundRules", tools.size > 0);
}
