import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { AGENT_TOOLS, FILE_TOOL_WORDS } from "../../core/model/agent-tools";
import { type AgentId, CLINE_SCRIPTS, HOOK_FILES, SERVER_FILES } from "../../core/model/agents";
import { LAUNCHER, SHELL_LAUNCHER } from "./launcher";

/** One thing that connecting adds to a file. `file` is absolute, or relative to the workspace. */
export type Addition = { file: string } & (
  | { kind: "server"; name: string; entry: Record<string, unknown> }
  | { kind: "toml-server"; entry: Record<string, unknown> }
  /** For each event, one item of its list. `header` is the rest of a file that is made for them. */
  | { kind: "hooks"; items: Record<string, object>; header?: object }
  | { kind: "script"; text: string }
);

export interface Surroundings {
  root: string;
  home: string;
  /** The workspace's path in its repository, or "". */
  prefix: string;
  /** Where the editor keeps each extension's own files. */
  globalStorage?: string;
}

/** In seconds. Holdfast gives up by itself before either. */
const TIMEOUTS = { usual: 15, stop: 30 };

/** What the agent asks of the person before it runs any of this. */
export const TRUST_STEPS: Record<AgentId, string> = {
  "claude-code": "Start it in this folder. It asks you to trust the folder, and to allow the MCP server.",
  codex:
    "It asks you to trust the folder, and then to review the hooks. Until you have, `codex exec` skips them without a word.",
  gemini: "Start it in this folder, and trust the folder when it asks. It warns once about the new hooks.",
  copilot: "Trust the folder when it asks. With -p, an untrusted folder's hooks and server are skipped without a word.",
  cursor: "Trust the workspace, and turn the MCP server on when it asks.",
  cline: 'In its extension, "Enable Hooks" must be on, and a denial ends the task.',
  vscode:
    "Its hooks are a preview, which your organisation may have to allow. The tools come with the Holdfast extension.",
};

export function additionsFor(agent: AgentId, place: Surroundings): Addition[] {
  const file = HOOK_FILES[agent];
  const server = (path: string, before: string[] = [], after = ""): Addition => ({
    ...{ file: path, kind: "server", name: "holdfast" },
    entry: serverEntry(place, before, after),
  });
  const grouped = (command: object, events: Record<string, string>, unit = 1) =>
    itemsFor(events, (matcher, timeout) => ({
      ...matcher,
      hooks: [{ type: "command", ...command, timeout: timeout * unit }],
    }));
  const [before, after] = [matcherOf(agent, "before"), matcherOf(agent, "after")];
  const claudes = {
    SessionStart: "",
    SubagentStart: "",
    UserPromptSubmit: "",
    PreToolUse: before,
    PostToolUse: after,
    PreCompact: "",
    Stop: "",
  };
  // VS Code, which can run Claude Code's hooks too, marks a subagent's calls only by its start and its stop.
  const withSubagentStop = { ...claudes, SubagentStop: "" };
  const shell = inShell(`hook ${agent}`);

  switch (agent) {
    case "claude-code":
      return [
        server(SERVER_FILES.usual),
        { file, kind: "hooks", items: grouped({ command: shell }, withSubagentStop) },
      ];
    case "codex": {
      const items = grouped({ command: shell, commandWindows: throughGit(shell) }, claudes);
      return [
        { file: SERVER_FILES.codex, kind: "toml-server", entry: serverEntry(place) },
        { file, kind: "hooks", items },
      ];
    }
    case "gemini": {
      const events = {
        SessionStart: "",
        BeforeAgent: "",
        BeforeTool: before,
        AfterTool: after,
        PreCompress: "manual",
        AfterAgent: "",
      };
      // It runs the one command in bash or in PowerShell 5.1, which has no `||`.
      return [
        server(file),
        { file, kind: "hooks", items: grouped({ command: `${throughGit(shell)}; exit 0` }, events, 1000) },
      ];
    }
    case "copilot": {
      const events = [
        "sessionStart",
        "subagentStart",
        "userPromptSubmitted",
        "preToolUse",
        "postToolUse",
        "preCompact",
        "agentStop",
      ];
      const items = itemsFor(Object.fromEntries(events.map((event) => [event, ""])), (_, timeoutSec, event) => {
        const bash = inShell(`hook copilot ${event}`);
        return { type: "command", bash, powershell: `${throughGit(bash)}; exit 0`, timeoutSec };
      });
      return [server(SERVER_FILES.usual), { file, kind: "hooks", items, header: { version: 1 } }];
    }
    case "cursor": {
      const events = {
        sessionStart: "",
        preToolUse: before,
        postToolUse: after,
        preCompact: "",
        stop: "",
      };
      const command = throughGit(inShell("hook cursor", "echo {}"));
      const items = itemsFor(events, (matcher, timeout) => ({ command, ...matcher, timeout }));
      return [
        server(SERVER_FILES.cursor, ["-C", "${workspaceFolder}"], " --agent cursor"),
        { file, kind: "hooks", items, header: { version: 1 } },
      ];
    }
    case "cline":
      return [
        clineServer(place),
        ...CLINE_SCRIPTS.map(({ event, file: script }): Addition => ({
          file: script,
          kind: "script",
          text: script.endsWith(".ps1")
            ? `${throughGit(inShell(`hook cline ${event}`, "echo {}"))}\nexit 0\n`
            : `#!/bin/sh\n${inShell(`hook cline ${event}`, `echo '{"cancel":false}'`)}\n`,
        })),
      ];
    case "vscode": {
      const items = itemsFor(withSubagentStop, (_, timeout) => ({
        type: "command",
        command: shell,
        windows: throughGit(shell),
        timeout,
      }));
      return [{ file, kind: "hooks", items }];
    }
  }
}

/** The tools of which a hook must hear. After a tool, those include any that may be a new name for one of them. */
function matcherOf(agent: AgentId, moment: "before" | "after"): string {
  const skipped = moment === "before" ? ["other", "read"] : ["other"];
  const known = Object.entries(AGENT_TOOLS[agent]).flatMap(([name, kind = "other"]) =>
    skipped.includes(kind) ? [] : name,
  );
  const similar = FILE_TOOL_WORDS.map(
    (word) => `.*[${word.charAt(0).toUpperCase()}${word.charAt(0)}]${word.slice(1)}.*`,
  );
  return [...known, ...(moment === "after" ? similar : [])].join("|");
}

function itemsFor(
  events: Record<string, string>,
  itemOf: (matcher: { matcher?: string }, seconds: number, event: string) => object,
) {
  return Object.fromEntries(
    Object.entries(events).map(([event, matcher]) => [
      event,
      itemOf(matcher ? { matcher } : {}, /stop|AfterAgent/i.test(event) ? TIMEOUTS.stop : TIMEOUTS.usual, event),
    ]),
  );
}

/** The launcher, or else a Holdfast on PATH. With neither it succeeds in silence, since a failure would deny the edit. */
function inShell(args: string, otherwise = "true"): string {
  return `~/${SHELL_LAUNCHER} ${args} 2>/dev/null || holdfast ${args} 2>/dev/null || ${otherwise}`;
}

/** Git runs an alias in a POSIX shell on every system, and whoever has the project has git. */
function throughGit(command: string): string {
  return `git -c "alias.holdfast=!${command}" holdfast`;
}

/** No variable for the home folder is expanded by all clients on all systems, so the server is started through git too. */
function serverEntry({ prefix }: Surroundings, before: string[] = [], after = ""): Record<string, unknown> {
  // An alias starts at the top of the repository.
  const args = `${prefix && `-C './${prefix.replaceAll("'", `'\\''`)}' `}mcp${after}`;
  return {
    command: "git",
    args: [...before, "-c", `alias.holdfast=!~/${SHELL_LAUNCHER} ${args} || holdfast ${args}`, "holdfast"],
  };
}

/** Cline has one file for all projects, so each workspace gets an entry of its own. Before 4.1 the editor kept that file. */
function clineServer({ root, home, globalStorage }: Surroundings): Addition {
  const fileIn = (...base: string[]) => join(...base, "settings", "cline_mcp_settings.json");
  const [current, older] = [
    fileIn(home, ".cline", "data"),
    globalStorage && fileIn(globalStorage, "saoudrizwan.claude-dev"),
  ];
  const suffix = createHash("sha256").update(root).digest("hex").slice(0, 4);
  const [launcher, args] = [join(home, LAUNCHER), ["-C", root, "mcp", "--agent", "cline"]];
  return {
    file: older && existsSync(older) && !existsSync(current) ? older : current,
    kind: "server",
    name: `holdfast-${basename(root)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 20)}-${suffix}`,
    // Without `call`, cmd strips the first and the last quote from a line that starts with one.
    entry:
      process.platform === "win32"
        ? { command: "cmd", args: ["/d", "/c", "call", launcher, ...args] }
        : { command: launcher, args },
  };
}
