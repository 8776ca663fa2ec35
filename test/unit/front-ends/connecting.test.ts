import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { applyConnection, planConnection } from "../../../src/host/user/agent-config";
import { batchFile, installLauncher } from "../../../src/host/user/launcher";
import { connect } from "../support/agent";
import { Project } from "../support/project";

const setupOf = (agent, project, home) => ({
  agent,
  folder: project.root,
  home: home.root,
  globalStorage: home.path("storage"),
});

test.each(["Claude Code", "Cursor", "Cline"])(
  "%s's entry starts a server after the extension's folder has gone",
  async (agent) => {
    const [project, home] = [Project.inGit(), new Project().at("it's home")];
    await project.add("Pelicans nest here.");
    cpSync("dist", home.path("holdfast-0.1.0"), { recursive: true });
    installLauncher(home.path("holdfast-0.1.0"), home.root);
    rmSync(home.path("holdfast-0.1.0"), { recursive: true });
    const edit = planConnection(setupOf(agent, project, home));
    applyConnection(edit);
    expect(planConnection(setupOf(agent, project, home))).toEqual({ ...edit, before: edit.after });

    const expanded = edit.after
      .replace(/\$\{(HOME|userHome)\}/g, home.root)
      .replace("${workspaceFolder}", project.root);
    const [entry] = Object.values(JSON.parse(expanded).mcpServers);
    const client = await connect(agent === "Claude Code" ? project.root : home.root, entry);
    expect((await client.call("get_context")).text).toContain("Pelicans nest here.");
  },
);

test("the launcher's copy has all that was built, but for what only the editor loads", () => {
  const home = new Project();
  installLauncher("dist", home.root);
  const copied = home.files(".local/share/holdfast/cli").map((file) => basename(file));
  const left = readdirSync("dist").filter((name) => !name.endsWith(".map") && !copied.includes(name));
  expect(left.sort()).toEqual(["extension.js", "worker.js"]);
});

test("the rest of a configuration is kept, and one that is broken, changed or linked away is left alone", () => {
  const [project, home] = [new Project(), new Project()];
  const plan = (text) => planConnection(setupOf("Claude Code", project.write({ ".mcp.json": text }), home));
  const edit = plan(
    '{\r\n\t// Ours\r\n\t"mcpServers": {\r\n\t\t"db": { "command": "db" },\r\n\t\t"holdfast": {\r\n\t\t\t"env": {}\r\n\t\t}\r\n\t}\r\n}',
  );
  expect(edit.after).toMatch(/\/\/ Ours\r\n[^]*"db": \{ "command": "db" \}[^]*"env": \{\},\r\n\t\t\t"command"/);
  for (const text of ['{"mcpServers": {', "[]", '{"mcpServers": []}']) expect(() => plan(text)).toThrow(/left alone/);
  expect(() => applyConnection(edit)).toThrow(/changed during the preview/);
  symlinkSync(home.root, project.path(".cursor"));
  expect(() => planConnection(setupOf("Cursor", project, home))).toThrow(/leaves the workspace/);
});

test("the Windows launcher is ASCII, whatever the user's name", () => {
  const home = "C:\\Users\\Jörg 李";
  const text = batchFile(`${home}\\AppData\\Local\\Code\\Code.exe`, "abc", { USERPROFILE: home });
  expect(text).toMatch(/^[ -~\r\n]*$/);
  expect(text).toContain("runtime=%USERPROFILE%\\AppData\\Local\\Code\\Code.exe");
});
