// Runs each command that an agent gives to PowerShell on Windows, in PowerShell 7 on Linux, as that agent would.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installFromConda } from "../../scripts/editor/conda.ts";
import { createRepository } from "./support.mjs";

const PWSH = join(installFromConda("powershell", "powershell"), "bin/pwsh");
const RULE = "Nie „db.query“ – 不要";
const content = "db.query('é');\n";
const inJson = (file, pick) => (cwd) => pick(JSON.parse(readFileSync(join(cwd, file), "utf8")).hooks);
const claudes = (hook_event_name, tool_name, tool_input) => (cwd) => ({
  session_id: "a",
  cwd,
  hook_event_name,
  tool_name,
  tool_input,
});

/** For each agent: its command, a call that breaks the guard, and what the agent puts around the command. */
const CASES = {
  codex: [
    inJson(".codex/hooks.json", (hooks) => hooks.PreToolUse[0].hooks[0].commandWindows),
    claudes("PreToolUse", "apply_patch", { command: `*** Begin Patch\n*** Add File: a.ts\n+${content}*** End Patch` }),
  ],
  gemini: [
    inJson(".gemini/settings.json", (hooks) => hooks.BeforeTool[0].hooks[0].command),
    claudes("BeforeTool", "write_file", { file_path: "a.ts", content }),
    (command) => `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
  ],
  copilot: [
    inJson(".github/hooks/holdfast.json", (hooks) => hooks.preToolUse[0].powershell),
    (cwd) => ({ sessionId: "a", cwd, toolName: "create", toolArgs: { path: "a.ts", file_text: content } }),
  ],
  vscode: [
    inJson(".github/hooks/holdfast-vscode.json", (hooks) => hooks.PreToolUse[0].windows),
    claudes("PreToolUse", "create_file", { filePath: "a.ts", content }),
  ],
  cursor: [
    inJson(".cursor/hooks.json", (hooks) => hooks.preToolUse[0].command),
    claudes("preToolUse", "Write", { file_path: "a.ts", content }),
    (command) => `[Console]::In.ReadToEnd() | & { $input | ${command} }`,
  ],
  cline: [
    (cwd) => readFileSync(join(cwd, ".clinerules/hooks/PreToolUse.ps1"), "utf8"),
    (cwd) => ({
      taskId: "a",
      workspaceRoots: [cwd],
      preToolUse: { toolName: "editor", parameters: { path: "a.ts", new_text: content } },
    }),
  ],
};

/** The parse errors, and the uses of `&&` and `||`, which PowerShell 5.1 lacks. */
const COUNT_UNPORTABLE = `$errors = $null
$tree = [Management.Automation.Language.Parser]::ParseInput([Console]::In.ReadToEnd(), [ref]$null, [ref]$errors)
$errors.Count + $tree.FindAll({ $args[0] -is [Management.Automation.Language.PipelineChainAst] }, $true).Count`;

for (const [agent, [commandIn, payloadIn, around = (command) => command]] of Object.entries(CASES))
  test(`${agent}'s Windows command denies an edit, and succeeds without Holdfast`, (t) => {
    const { cwd, holdfast } = createRepository(t, { "b.ts": "" });
    holdfast("add", RULE, "--type", "constraint", "--forbid-text", "query\\('é");
    holdfast("connect", agent, "--yes");
    const home = join(cwd, "../home");
    const env = { PATH: process.env.PATH, HOME: home, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    const options = { cwd, env, encoding: "utf8" };
    const command = commandIn(cwd);
    const unportable = (input) =>
      Number(execFileSync(PWSH, ["-NoProfile", "-Command", COUNT_UNPORTABLE], { ...options, input }));
    assert.deepEqual([unportable(command), unportable("git --version || true")], [0, 1]);

    const args = agent === "cline" ? ["-File", ".clinerules/hooks/PreToolUse.ps1"] : ["-Command", around(command)];
    const run = () =>
      spawnSync(PWSH, ["-NoProfile", "-NonInteractive", ...args], {
        ...options,
        input: JSON.stringify(payloadIn(cwd)),
      });
    const { status, stdout } = run();
    assert.equal(status, 0);
    assert.match(stdout, /^[ -~\r\n]+$/);
    assert.match(JSON.stringify(JSON.parse(stdout)), new RegExp(`Holdfast denied this edit.*${RULE}`));
    rmSync(join(home, ".local/share/holdfast"), { recursive: true });
    const without = run();
    assert.deepEqual([without.status, JSON.parse(without.stdout.trim() || "{}"), without.stderr], [0, {}, ""]);
  });
