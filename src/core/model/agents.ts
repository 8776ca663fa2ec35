/** The agents that can be connected, by the names that `connect` and `hook` take. */
export const AGENT_NAMES = {
  "claude-code": "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  copilot: "Copilot CLI",
  cursor: "Cursor",
  cline: "Cline",
  vscode: "VS Code",
};

export type AgentId = keyof typeof AGENT_NAMES;
export const AGENT_IDS = Object.keys(AGENT_NAMES) as AgentId[];

export function isAgentId(name: string): name is AgentId {
  return Object.hasOwn(AGENT_NAMES, name);
}

/** Where each agent's hooks are set up, in the project. */
export const HOOK_FILES: Record<AgentId, string> = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  copilot: ".github/hooks/holdfast.json",
  cursor: ".cursor/hooks.json",
  cline: ".clinerules/hooks/PreToolUse",
  vscode: ".github/hooks/holdfast-vscode.json",
};

/** Cline has a script for each event, and one more for Windows. It discards the answers to its other events. */
export const CLINE_SCRIPTS = ["PreToolUse", "PostToolUse"].flatMap((event) =>
  ["", ".ps1"].map((extension) => ({ event, file: `.clinerules/hooks/${event}${extension}` })),
);

export const ALL_HOOK_FILES = [...new Set([...Object.values(HOOK_FILES), ...CLINE_SCRIPTS.map(({ file }) => file)])];

/** Where `connect` may put the server, besides `HOOK_FILES`. */
export const SERVER_FILES = { usual: ".mcp.json", codex: ".codex/config.toml", cursor: ".cursor/mcp.json" };
