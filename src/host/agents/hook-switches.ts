import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "../../core/base/errors";
import { type AgentId, HOOK_FILES, SERVER_FILES } from "../../core/model/agents";
import { codeOf } from "../../disk/files";
import { valueAt } from "./json-edits";
import { tomlValueAt } from "./toml-edits";

/** A setting with which an agent runs none of a project's hooks. */
interface Switch {
  /** The path to it, under each name that it has had. */
  keys: string[][];
  off: boolean;
  /** Absolute, or relative to the workspace. The first that has the setting decides. */
  files: string[];
}

export interface HookProblem {
  kind: "hooks";
  path: string;
  message: string;
}

const CLAUDE_MANAGED_FOLDERS: Partial<Record<string, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The settings that keep an agent from running the hooks, and the files that might but cannot be read. */
export function hookProblems(agent: AgentId, root: string, home = homedir()): HookProblem[] {
  return switchesOf(agent, home).flatMap(({ keys, off, files }): HookProblem[] => {
    for (const path of files) {
      try {
        const found = settingIn(resolve(root, path), keys);
        if (!found) continue;
        const message = `${found.name} is ${off} in ${path}, so the hooks do not run and no guard stops the agent. Take that setting out.`;
        return found.value === off ? [{ kind: "hooks", path, message }] : [];
      } catch (error) {
        return [
          { kind: "hooks", path, message: `${path} may turn the hooks off, and cannot be read: ${messageOf(error)}.` },
        ];
      }
    }
    return [];
  });
}

function settingIn(path: string, keys: string[][]): { name: string; value: unknown } | undefined {
  const text = readIfThere(path);
  if (text.trim() === "") return undefined;
  const read = path.endsWith(".toml") ? tomlValueAt : valueAt;
  return keys
    .map((key) => ({ name: key.join("."), value: read(text, key) }))
    .find(({ value }) => typeof value === "boolean");
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return "";
    throw error;
  }
}

function switchesOf(agent: AgentId, home: string): Switch[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME, GEMINI_CLI_HOME } = process.env;
  const disableAll = { keys: [["disableAllHooks"]], off: true };
  switch (agent) {
    case "claude-code": {
      const managed = join(CLAUDE_MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code", "managed-settings.json");
      const user = join(CLAUDE_CONFIG_DIR || join(home, ".claude"), "settings.json");
      return [
        { ...disableAll, files: [managed, ".claude/settings.local.json", HOOK_FILES[agent], user] },
        { keys: [["allowManagedHooksOnly"]], off: true, files: [managed] },
      ];
    }
    case "codex": {
      const keys = ["hooks", "codex_hooks"].map((name) => ["features", name]);
      const user = join(CODEX_HOME || join(home, ".codex"), "config.toml");
      return [{ keys, off: false, files: [SERVER_FILES.codex, user] }];
    }
    case "gemini": {
      const user = join(GEMINI_CLI_HOME || home, ".gemini", "settings.json");
      return [{ keys: [["hooksConfig", "enabled"]], off: false, files: [HOOK_FILES[agent], user] }];
    }
    case "copilot": {
      const user = ["settings.json", "config.json"].map((name) => join(COPILOT_HOME || join(home, ".copilot"), name));
      return [
        { ...disableAll, files: [".github/copilot/settings.local.json", ".github/copilot/settings.json", ...user] },
        { ...disableAll, files: [HOOK_FILES[agent]] },
      ];
    }
    case "vscode":
      return [{ keys: [["chat.useHooks"]], off: false, files: [".vscode/settings.json"] }];
    case "cursor":
    case "cline":
      return [];
  }
}
