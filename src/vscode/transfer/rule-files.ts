import * as vscode from "vscode";
import { sourceAt, TOOL_NAMES } from "../../core/analysis/rules/discover";
import { setContext } from "../workspace/context-keys";
import type { Services } from "../workspace/feature";

const MOST_FOUND = 500;
/** Where the usual ones are. `sourceAt` has the last word, and the import itself also finds the rest. */
const LIKELY = [
  ...["AGENTS.md", "CLAUDE.md", ".cursorrules", ".windsurfrules", ".clinerules", "copilot-instructions.md"],
  ...["*.instructions.md", "*.mdc", "*.tour", "rules/*.md", ".clinerules/*", "memory-bank/*.md"],
  ...["adr", "adrs", "ADR", "decisions", "decision-records", "architecture-decisions"].map((name) => `${name}/**/*.md`),
];

/** Tells the empty view which kinds of rule file there are. The editor's own search looks, so no store is opened. */
export async function announceRuleFiles({ roots }: Services): Promise<void> {
  const pattern = `{${LIKELY.map((name) => `**/${name}`).join(",")}}`;
  const found = vscode.workspace.isTrusted
    ? await vscode.workspace.findFiles(pattern, "**/{node_modules,vendor,.git}/**", MOST_FOUND)
    : [];
  const tools = new Set<string | undefined>(found.map((uri) => sourceAt(roots.locate(uri)?.path ?? "")?.tool));
  tools.delete(undefined);
  for (const tool of Object.keys(TOOL_NAMES)) setContext(`found.${tool}`, tools.has(tool));
  setContext("foundRules", tools.size > 0);
}
