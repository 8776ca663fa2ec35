import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename } from "node:path";
import { diffChars } from "diff";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test, vi } from "vitest";
import { AGENT_IDS, HOOK_FILES } from "../../../src/core/model/agents";
import { applyConnection, planConnection } from "../../../src/host/agents/connect";
import { batchFile, installLauncher } from "../../../src/host/agents/launcher";
import { connect } from "../support/agent";
import { captured } from "../support/hooks";
import { BUILT_CLI, Project } from "../support/project";

function temporaryHome() {
  const home = new Project().at("it's home");
  vi.stubEnv("HOME", home.root).stubEnv("USERPROFILE", home.root);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"]) vi.stubEnv(name, "");
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

const contents = (project) => Object.fromEntries(project.files().map((name) => [name, project.read(name)]));

test("the entries start a server after the extension's folder has gone, also for a workspace in a subfolder", async () => {
  const [repository, home] = [Project.inGit({ "it's app/.holdfast/.keep": "" }), temporaryHome()];
  const project = repository.at("it's app");
  await project.add("Pelicans nest here.");
  cpSync("dist", home.path("holdfast-0.1.0"), { recursive: true });
  for (const agent of ["claude-code", "codex", "cursor", "cline"])
    applyConnection(planConnection({ agent, root: project.root }), home.path("holdfast-0.1.0"));
  rmSync(home.path("holdfast-0.1.0"), { recursive: true });
  const entryIn = (text) => Object.values(JSON.parse(text.replace("${workspaceFolder}", project.root)).mcpServers)[0];
  expect(parseToml(project.read(".codex/config.toml")).mcp_servers.holdfast).toEqual(
    entryIn(project.read(".mcp.json")),
  );
  for (const [cwd, text] of [
    [project.root, project.read(".mcp.json")],
    [home.root, project.read(".cursor/mcp.json")],
    [home.root, home.read(".cline/data/settings/cline_mcp_settings.json")],
  ])
    expect((await (await connect(cwd, entryIn(text))).call("get_context")).text).toContain("Pelicans nest here.");
});

test("each agent's hook runs Holdfast, and succeeds in silence without it", async () => {
  const [project, home] = [Project.inGit(), temporaryHome()];
  await project.add("Pelicans first.", "--priority", "critical");
  const commands = [];
  for (const agent of AGENT_IDS) {
    await project.run("connect", agent, "--yes");
    const text = project.read(HOOK_FILES[agent]);
    commands.push(
      agent === "cline" ? HOOK_FILES.cline : JSON.parse(/"(?:command|bash)": (".*holdfast hook.*")/.exec(text)[1]),
    );
  }
  const run = (command, input) => spawnSync("sh", ["-c", command], { cwd: project.root, input, encoding: "utf8" });
  expect(run(commands[2], JSON.stringify(captured(project, "gemini/SessionStart"))).stdout).toContain(
    "Pelicans first.",
  );
  for (const command of commands) expect(run(command, "{}").status).toBe(0);
  expect((await project.run("doctor")).agents).toHaveLength(AGENT_IDS.length);
  expect((await project.raw("doctor")).out).toMatch(
    /Codex is connected. Its hook has never run.*\nGemini CLI is connected. Its hook last ran/,
  );
  rmSync(home.path(".local"), { recursive: true });
  expect(
    commands
      .map((command) => run(command, "{}"))
      .map(({ status, stdout, stderr }) => `${status}${stdout.trim()}${stderr}`),
  ).toEqual(["0", "0", "0", "0", "0{}", '0{"cancel":false}', "0"]);
});

const OTHER_HOOK = '{"matcher":"Bash",   "hooks":[{"type":"command","command":"lint"}]}';

test.each([
  ["no files", {}],
  [
    "empty objects",
    {
      ".mcp.json": '{ "mcpServers": {} }',
      ".claude/settings.json": "{}\n",
      ".gemini/settings.json": '{"hooks": {"AfterTool": [ ]}}',
    },
  ],
  [
    "one line",
    { ".mcp.json": '{"mcpServers":{"db":{"command":"db","args":["a",   "b"]}}}', ".codex/config.toml": 'model = "a"' },
  ],
  [
    "comments, tabs, CRLF and a byte order mark",
    {
      ".gemini/settings.json": `\uFEFF{\r\n\t// Ours\r\n\t"hooks": {\r\n\t\t"AfterTool": [${OTHER_HOOK}], // Lint\r\n\t},\r\n\t"theme": "a" // Dark\r\n}`,
      ".claude/settings.json": `{\n    "hooks": {\n        "PreToolUse": [\n            ${OTHER_HOOK}\n        ]\n    }\n}\n`,
      ".codex/config.toml": '# Ours\r\n[mcp_servers.db]\r\ncommand = "db"\r\n',
    },
  ],
])("with %s, connecting only inserts, can be run twice, and is undone byte for byte", async (_, files) => {
  const project = new Project().write(files);
  temporaryHome();
  for (const agent of AGENT_IDS) {
    expect((await project.run("connect", agent, "--yes")).files).not.toEqual([]);
    expect((await project.run("connect", agent, "--yes")).files).toEqual([]);
  }
  for (const [name, text] of Object.entries(files))
    expect(diffChars(text, project.read(name)).filter(({ removed }) => removed)).toEqual([]);
  await project.run("connect", "claude-code", "--remove", "--yes");
  expect(project.read(".mcp.json")).toContain("holdfast");
  for (const agent of AGENT_IDS) await project.run("connect", agent, "--remove", "--yes");
  expect(contents(project)).toEqual(files);
});

const OTHER_SERVER = '[mcp_servers.other]\ncommand = "other"\nargs = [\n  ["a"],\n]\n';
const NEXT_TABLE = '\n# The next one.\n[tui]\nnote = """\n[mcp_servers.holdfast]\n"""\n';

test.each([
  ["a comment and a blank line", (table) => table.replace("args", "\n# Ours.\nargs"), ""],
  ["a list on several lines", (table) => table.replace("args = [", "args = [\n\n  # Git's\n  "), ""],
  ["a quoted name", (table) => table.replace("mcp_servers.holdfast", ' mcp_servers . "holdfast" '), ""],
  ["a sub-table", (table) => `${table}\n[mcp_servers.holdfast.env]\nA = "1"\n`, ""],
  ["a sub-table further down", (table) => table, '\n[mcp_servers.holdfast.tools.a]\napproval = "never"\n'],
])("Codex's table is removed whole, and nothing else, with %s", async (_, edit, end) => {
  temporaryHome();
  for (const newLine of ["\n", "\r\n"]) {
    const project = new Project();
    await project.run("connect", "codex", "--yes");
    const text = `${OTHER_SERVER}\n${edit(project.read(".codex/config.toml"))}${NEXT_TABLE}${end}`;
    await project
      .write({ ".codex/config.toml": text.replaceAll("\n", newLine) })
      .run("connect", "codex", "--remove", "--yes");
    expect(project.read(".codex/config.toml")).toBe((OTHER_SERVER + NEXT_TABLE).replaceAll("\n", newLine));
  }
});

const OWN_SERVER = '{"mcpServers":{"holdfast":{"command":"npx","args":["--no","holdfast","mcp"]}}}';
const OWN_HOOK = '{"matcher":"Edit","hooks":[{"type":"command","command":"npx holdfast hook claude-code"}]}';

test.each([
  ["claude-code", ".mcp.json", OWN_SERVER],
  ["copilot", ".mcp.json", OWN_SERVER],
  ["cursor", ".cursor/mcp.json", OWN_SERVER],
  ["gemini", ".gemini/settings.json", OWN_SERVER],
  ["codex", ".codex/config.toml", '[mcp_servers.holdfast]\ncommand = "npx"\n'],
  ["claude-code", ".claude/settings.json", `{"hooks":{"PreToolUse":[${OWN_HOOK}]}}`],
])("%s: a team's own entry in %s is neither changed nor removed", async (agent, file, text) => {
  const project = new Project().write({ [file]: text });
  temporaryHome();
  await project.run("connect", agent, "--yes");
  expect(diffChars(text, project.read(file)).filter(({ removed }) => removed)).toEqual([]);
  expect((await project.run("connect", agent, "--remove", "--yes")).message).toContain(file);
  expect(contents(project)).toEqual({ [file]: text });
});

test.each([
  ["claude-code", ".claude/settings.json", '{"disableAllHooks": true}'],
  ["claude-code", ".claude/settings.local.json", '{"disableAllHooks": true}'],
  ["claude-code", ".claude/settings.local.json", '{"disableAll'],
  ["claude-code", "~/.claude/settings.json", '{"disableAllHooks": true}'],
  ["codex", "~/.codex/config.toml", "[features]\nhooks = false\n"],
  ["gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'],
  ["copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}'],
])("%s: connect and doctor name %s when it holds %s", async (agent, file, text) => {
  const [project, home] = [Project.inGit(), temporaryHome()];
  const [owner, name] = file.startsWith("~") ? [home, file.slice(2)] : [project, file];
  owner.write({ [name]: text });
  const { message } = await project.run("connect", agent, "--yes");
  const doctor = await project.raw("doctor");
  for (const said of [message, doctor.out])
    expect([said.includes(name), said.includes("is connected")]).toEqual([true, false]);
  expect(doctor.status).toBe(1);
});

test("a project's setting that turns the hooks on outweighs the user's", async () => {
  const project = Project.inGit({ ".claude/settings.json": '{"disableAllHooks": false}' });
  temporaryHome().write({ ".claude/settings.json": '{"disableAllHooks": true}' });
  expect((await project.run("connect", "claude-code", "--yes")).message).toContain("is connected");
});

test("without --yes it shows the diff and writes nothing", async () => {
  const [project, home] = [new Project(), temporaryHome()];
  const { out, error } = await project.raw("connect", "codex");
  expect([error, project.files(), home.files()]).toEqual(["Write these changes? [y/N] ", [], []]);
  expect(out).toMatch(/\+\+\+ .codex\/config.toml[^]*\+\[mcp_servers.holdfast\][^]*Nothing was changed/);
  expect((await project.raw("connect", "codex", "--yes")).out).toMatch(/Codex is connected.*review the hooks/);
});

test("an entry of the first release is updated, and a file that is broken, changed or linked away is left alone", async () => {
  const [project, home] = [new Project(), temporaryHome()];
  const plan = (text) => planConnection({ agent: "claude-code", root: project.write({ ".mcp.json": text }).root });
  const connection = plan(
    '{"mcpServers": {"holdfast": {"command": "${HOME}/.local/share/holdfast/bin/holdfast", "args": ["mcp"], "env": {}}}}',
  );
  expect(JSON.parse(connection.edits[0].after).mcpServers.holdfast).toMatchObject({ command: "git", env: {} });
  for (const text of ['{"mcpServers": {', "[]", '{"mcpServers": []}']) expect(() => plan(text)).toThrow(/left alone/);
  expect(() => applyConnection(connection, "dist")).toThrow(/changed during the preview/);
  symlinkSync(home.write({ a: "" }).root, project.path(".cursor"));
  project.write({ ".codex/config.toml": "mcp_servers = {}", ".clinerules/hooks/PreToolUse": "#!/bin/sh\nlint" });
  for (const [agent, cause] of Object.entries({
    cursor: /leaves the workspace/,
    codex: /cannot take another/,
    cline: /another hook/,
  }))
    expect(await project.refusal("connect", agent, "--yes")).toMatch(cause);
});

test("connecting again mends Gemini's command, and widens its matchers to tools that may be new", async () => {
  const project = new Project();
  temporaryHome();
  await project.run("connect", "gemini", "--yes");
  const current = project.read(HOOK_FILES.gemini);
  project.write({ [HOOK_FILES.gemini]: current.replaceAll("; exit 0", " || true").replace(/\|\.\*[^"]*/, "") });
  await project.run("connect", "gemini", "--yes");
  expect(project.read(HOOK_FILES.gemini)).toBe(current);
  expect("edit_file").toMatch(new RegExp(`^(${JSON.parse(current).hooks.AfterTool[0].matcher})$`));
});

test("the launcher's copy has all that was built, but for what only the editor loads", () => {
  const home = new Project();
  installLauncher("dist", home.root);
  const copied = home.files(".local/share/holdfast/cli").map((file) => basename(file));
  const left = readdirSync("dist").filter((name) => !/\.(map|md)$|^grammars$/.test(name) && !copied.includes(name));
  expect(copied).toEqual(expect.arrayContaining(readdirSync("dist/grammars")));
  expect(left.sort()).toEqual(["extension.js", "worker.js"]);
});

test("the Windows launcher is ASCII, whatever the user's name", () => {
  const home = "C:\\Users\\Jörg 李";
  const text = batchFile(`${home}\\AppData\\Local\\Code\\Code.exe`, "abc", { USERPROFILE: home });
  expect(text).toMatch(/^[ -~\r\n]*$/);
  expect(text).toContain("runtime=%USERPROFILE%\\AppData\\Local\\Code\\Code.exe");
});

test("the built command asks before it writes", () => {
  temporaryHome();
  const project = Project.inGit();
  const answer = (input) =>
    spawnSync(process.execPath, [BUILT_CLI, "connect", "codex"], { cwd: project.root, input, encoding: "utf8" });
  expect([answer("n\n").stderr, project.git("status", "-s")]).toEqual([expect.stringContaining("[y/N]"), ""]);
  expect(answer("y\n").status).toBe(0);
  expect(project.read(HOOK_FILES.codex)).toContain("holdfast hook");
});
