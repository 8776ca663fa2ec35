import type { Anchor } from "../../model/anchors/anchor";
import { plainPatterns } from "../../model/anchors/glob";

export const RULE_FORMATS = ["copilot", "cursor", "claude", "cline"] as const;
export type RuleFormat = (typeof RULE_FORMATS)[number];

export const MARKDOWN_PAGE = "HOLDFAST.md";

interface Dialect {
  folder: string;
  extension: string;
  /** The agents, by namespace, whose own memories go in. */
  agents: string[];
  /** Escapes the characters that are literal in an anchor and special in this tool's patterns. */
  escape(pattern: string): string;
  /** With no patterns, the file is always on. */
  frontMatter(patterns: string[]): string[];
}

const inClass = (pattern: string) => pattern.replace(/[[\]]/g, "[$&]");
const withBackslash = (pattern: string) => pattern.replace(/[[\]()]|^[!#]/g, "\\$&");
const listed = (patterns: string[]) =>
  patterns.length > 0 ? ["paths:", ...patterns.map((pattern) => `  - ${JSON.stringify(pattern)}`)] : [];

export const DIALECTS: Record<RuleFormat, Dialect> = {
  copilot: {
    folder: ".github/instructions",
    extension: ".instructions.md",
    agents: ["copilot", "vscode"],
    escape: (pattern) => inClass(pattern).replace(/[{},]/g, "?"),
    frontMatter: (patterns) => [`applyTo: ${JSON.stringify(patterns.join(",") || "**")}`],
  },
  cursor: {
    folder: ".cursor/rules",
    extension: ".mdc",
    agents: ["cursor"],
    // Its patterns cannot be quoted, so what would end or split one matches as any character.
    escape: (pattern) => inClass(pattern).replace(/[{},"']|^!|(?<=\s|^)#|:(?=\s)/g, "?"),
    frontMatter: (patterns) => [
      "description: Team memories",
      `globs:${patterns.length > 0 ? ` ${patterns.join(",")}` : ""}`,
      `alwaysApply: ${String(patterns.length === 0)}`,
    ],
  },
  claude: {
    folder: ".claude/rules",
    extension: ".md",
    agents: ["claude", "claude-code"],
    escape: (pattern) =>
      withBackslash(pattern)
        .replace(/[{}]/g, "?")
        .replace(/(^|\/)\*\*$/, "$&/*")
        // As in .gitignore, a pattern with no slash would match at any depth.
        .replace(/^[^/]*$/, "/$&"),
    frontMatter: listed,
  },
  cline: {
    folder: ".clinerules",
    extension: ".md",
    agents: ["cline"],
    escape: (pattern) => withBackslash(pattern).replace(/[{}]/g, "?"),
    frontMatter: listed,
  },
};

/** An anchor as patterns from the workspace root, without braces. No dialect has exclusions, so they are not asked for. */
export function patternsOf({ kind, path }: Anchor): string[] {
  if (kind === "glob") return plainPatterns(path).map((pattern) => pattern.replace(/^\*\*\/\*\*$/, "**"));
  return [path.replace(/\*/g, "?") + (kind === "folder" ? "**" : "")];
}
