import { describe, expect, test } from "vitest";
import { applyReplacements } from "../../../src/core/analysis/guards/apply-edit";
import { applySketch } from "../../../src/core/analysis/guards/apply-sketch";
import { readPatch } from "../../../src/hooks/patch";
import { actionsOfCommands } from "../../../src/hooks/shell";
import { nativePath } from "../../../src/hooks/tools";
import { captured, hook } from "../support/hooks";
import { Project } from "../support/project";

const ORDERS = "src/api/orders.ts";
const forbidden = (text) => text.replace(/retries = 2;|export \{\};|(?<=\\n\+)x|a = 3;/g, "a = db.query(1);");

async function shop() {
  const project = Project.inGit({ [ORDERS]: "export const retries = 1;\nexport const a = 1;\n" });
  await project.importLines([
    { type: "constraint", content: "Pelicans first.", priority: "critical" },
    { type: "gotcha", content: "Orders retry.", anchors: [ORDERS] },
    {
      type: "constraint",
      content: "No queries.",
      anchors: ["src/api/"],
      guards: [{ kind: "forbid", pattern: "db.query($$$)" }],
    },
  ]);
  project.commit();
  return project;
}

const has = (text) => expect.stringContaining(text);
const nested = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const denied = { permissionDecision: "deny", permissionDecisionReason: has("No queries.") };
const blocked = { decision: "block", reason: has("No queries.") };
const told = { additionalContext: has("Orders retry.") };

describe("captured payloads get an answer in their client's dialect alone", () => {
  test.each([
    [
      "claude-code",
      "claude",
      "SessionStart PostToolUse-Read PostToolUse-Read-subagent SessionStart-compact Stop",
      "PreToolUse-Edit PreToolUse-Write",
      [nested("PostToolUse", told), nested("PreToolUse", denied), blocked],
    ],
    [
      "codex",
      "codex",
      "SessionStart PostToolUse-Bash-cat PostToolUse-Bash-subagent-cat SessionStart-compact Stop",
      "PreToolUse-apply_patch PreToolUse-apply_patch-add PreToolUse-apply_patch-move",
      [nested("PostToolUse", told), nested("PreToolUse", denied), blocked],
    ],
    [
      "copilot",
      "copilot",
      "sessionStart postToolUse-view postToolUse-view-subagent preCompact agentStop",
      "preToolUse-edit preToolUse-create preToolUse-apply_patch",
      [told, denied, blocked],
    ],
    [
      "gemini",
      "gemini",
      "SessionStart AfterTool-read_file - PreCompress AfterAgent",
      "BeforeTool-replace BeforeTool-write_file",
      [nested("AfterTool", told), ...Array(2).fill({ ...blocked, decision: "deny" })],
    ],
  ])("%s", async (agent, folder, names, edits, [context, denial, sendBack]) => {
    const project = await shop();
    const [start, read, subagentRead, compaction, stop] = names.split(" ");
    const send = (name, change?) => hook([agent, name.split("-")[0]], captured(project, `${folder}/${name}`, change));
    expect(JSON.stringify(await send(start))).toContain("Pelicans first.");
    expect([await send(read), await send(read)]).toEqual([context, undefined]);
    if (subagentRead !== "-") expect(await send(subagentRead)).toEqual(context);
    for (const edit of edits.split(" "))
      expect([await send(edit), await send(edit, forbidden)]).toEqual([undefined, denial]);
    await send(compaction, (text) => text.replace('"auto"', '"manual"'));
    expect([await send(read), await send(stop)]).toEqual([context, undefined]);
    project.write({ "src/api/shell.ts": "db.query(1);\n" });
    const notice = { systemMessage: expect.stringContaining("still broken") };
    const again = agent === "copilot" ? undefined : notice;
    expect([await send(stop), await send(stop), await send(stop)]).toEqual([sendBack, again, undefined]);
  });
});

test("Gemini's automatic compression resets nothing, and its unmarked subagent is told by itself", async () => {
  const project = await shop();
  const answers = [];
  const read = "AfterTool-read_file";
  for (const name of [read, "PreCompress", read, "BeforeTool-invoke_agent", read, "AfterTool-invoke_agent", read])
    answers.push(!!(await hook(["gemini"], captured(project, `gemini/${name}`))));
  expect(answers).toEqual([true, false, false, false, true, false, false]);
});

test("Copilot is answered through Claude Code's hooks only while it has none of its own", async () => {
  const project = await shop();
  const payload = captured(project, "copilot-reading-claude-config/PreToolUse-Edit-patch", forbidden);
  const send = () => hook(["claude-code"], payload, { variables: { COPILOT_CLI: "1" } });
  expect(await send()).toEqual(nested("PreToolUse", denied));
  project.write({ ".github/hooks/holdfast.json": "holdfast hook copilot" });
  expect(await send()).toBeUndefined();
});

test("Cursor gets a denial's reason in both messages, and its subagent is told by itself", async () => {
  const project = await shop();
  const tool_input = { file_path: project.path(ORDERS), content: "db.query(1);" };
  const send = (hook_event_name, tool_name, more = {}) =>
    hook(["cursor"], {
      conversation_id: "a",
      workspace_roots: [project.root],
      hook_event_name,
      tool_name,
      tool_input,
      ...more,
    });
  const context = { additional_context: has("Orders retry.") };
  expect([
    await send("postToolUse", "Read"),
    await send("postToolUse", "Read"),
    await send("postToolUse", "Read", { parent_tool_call_id: "b" }),
    await send("preToolUse", "Write"),
  ]).toEqual([
    ...[context, {}, context],
    { permission: "deny", user_message: has("No queries."), agent_message: has("No queries.") },
  ]);
  expect([nativePath("/c:/Users/a", "win32"), nativePath("/c:/a", "linux")]).toEqual(["c:/Users/a", "/c:/a"]);
});

describe.each(["vscode", "claude-code"])("VS Code, through the hooks of %s,", (configured) => {
  const inVsCode =
    (project) =>
    (name, fields = {}) =>
      hook([configured], { ...captured(project, `vscode/${name}`), ...fields });
  const READ = "PreToolUse-read_file";

  test("is told before a read, and sent back at its stop", async () => {
    const project = await shop();
    const send = inVsCode(project);
    await send("SessionStart");
    expect([await send("PostToolUse-read_file"), await send(READ), await send(READ)]).toEqual([
      undefined,
      nested("PreToolUse", told),
      undefined,
    ]);
    project.write({ "src/api/shell.ts": "db.query(1);\n" });
    expect(await send("Stop")).toEqual(nested("Stop", blocked));
  });

  test("is denied a sketch that adds a violation, and not one that repeats an old one", async () => {
    const project = await shop();
    project.write({ [ORDERS]: "const a = 1;\ndb.query(1);\nconst b = 2;\n" }).commit();
    const sketch = (line) => {
      const code = `// ...existing code...\ndb.query(1);\n${line}\n// ...existing code...`;
      const tool_input = { filePath: project.path(ORDERS), code };
      return inVsCode(project)(READ, { tool_name: "insert_edit_into_file", tool_input });
    };
    expect([await sketch("db.query(2);"), await sketch("save();")]).toEqual([
      nested("PreToolUse", { ...denied, permissionDecisionReason: has("orders.ts:3") }),
      nested("PreToolUse", told),
    ]);
  });

  test.each([
    ["ends", "SubagentStart UserPromptSubmit read read SubagentStop read read", [true, false, true, false]],
    ["returns", "SubagentStart UserPromptSubmit read PostToolUse-runSubagent read", [true, true]],
    ["is cancelled", "SubagentStart UserPromptSubmit read UserPromptSubmit read read", [true, true, false]],
    ["runs beside another", "read SubagentStart another read read Stop read", [true, true, true, false]],
  ])("keeps apart what a subagent was told when it %s", async (_, steps, expected) => {
    const send = inVsCode(await shop());
    const answers = [];
    for (const step of ["SessionStart", ...steps.split(" ")])
      if (step === "read") answers.push(JSON.stringify((await send(READ)) ?? "").includes("Orders retry."));
      else await (step === "another" ? send("SubagentStart", { agent_id: "another" }) : send(step));
    expect(answers).toEqual(expected);
  });
});

test.each([
  ["a\nb\nc\nd\n", "// ...existing code...\nb\nx\n// ...existing code...", "a\nb\nx\nc\nd\n"],
  ["a\r\nb\r\nc\r\nd\r\n", "a\nx\nc\n# ... rest of the file ...\ny", "a\nx\nc\nd\ny\n"],
  ["a\nb\n", "x\n<!-- ...existing code... -->", "x\na\nb\n"],
  ["a\nb\nc\n", "x\nb", "a\nx\nb\nc\n"],
  ["", "x", "x\n"],
])("%j with the sketch %j becomes %j", (before, sketch, after) => {
  expect(applySketch(before, sketch)).toBe(after);
});

describe("Cline", () => {
  /** Its extension sends the map of texts alone. */
  const inExtension = (project, event, toolName, parameters, result?) =>
    hook(["cline", `${event}ToolUse`], {
      ...{ taskId: "c", workspaceRoots: [project.root] },
      [`${event.toLowerCase()}ToolUse`]: { toolName, parameters, result, success: true },
    });

  test("is told at its first tool what it would discard at its start", async () => {
    const project = await shop();
    const send = (event) => hook(["cline", event], captured(project, `cline/${event}`));
    expect([
      await send("TaskStart"),
      await send("PreToolUse"),
      await send("PostToolUse"),
      await send("PostToolUse"),
    ]).toEqual([
      { cancel: false },
      { cancel: false },
      { cancel: false, contextModification: expect.stringMatching(/Pelicans first[^]*Orders retry/) },
      { cancel: false },
    ]);
  });

  test.each([
    ["editor", { path: ORDERS, old_text: "a = 1", new_text: "a = db.query(1)" }, "orders.ts:2"],
    ["editor", { path: ORDERS, insert_line: "2", new_text: "db.query(1);" }, "orders.ts:2"],
    ["editor", { path: "src/api/new.ts", insert_line: "null", new_text: "db.query(1);" }, "new.ts:1"],
    [
      "apply_patch",
      { input: "*** Begin Patch\n*** Add File: src/api/new.ts\n+db.query(1);\n*** End Patch" },
      "new.ts:1",
    ],
    [
      "replace_in_file",
      { path: ORDERS, diff: "------- SEARCH\nexport const a = 1;\n=======\ndb.query(1);\n+++++++ REPLACE" },
      "orders.ts:2",
    ],
    ["run_commands", { commands: '["ls", "npm publish"]' }, "No publishing."],
    ["run_commands", { commands: '[{"command": "npm", "args": ["publish", "it\'s"]}]' }, "No publishing."],
  ])("is denied %s with %j", async (tool, parameters, reason) => {
    const project = await shop();
    await project.add("No publishing.", "--forbid-command", "npm publish");
    expect(await inExtension(project, "Pre", tool, parameters)).toEqual({ cancel: true, errorMessage: has(reason) });
  });

  test("has each of its parallel commands judged by its own result", async () => {
    const project = await shop();
    await project.add("Lint first.", "--anchor", "src/", "--require-command", "make lint");
    project.write({ [ORDERS]: "export {};\n" });
    const commit = async () =>
      (await inExtension(project, "Pre", "run_commands", { commands: '["git commit -a"]' })).cancel;
    const lint = (success) =>
      inExtension(
        project,
        "Post",
        "run_commands",
        { commands: '["ls", "make lint"]' },
        JSON.stringify([{ success: !success }, { success }]),
      );
    expect([await lint(false).then(commit), await lint(true).then(commit)]).toEqual([true, false]);
  });
});

test.each([
  ["change_text", { path: ORDERS, new_text: "a" }, true],
  ["ReadMany", { files: [{ path: ORDERS }] }, true],
  ["run_script", { command: "ls" }, true],
  ["Edit", { target: ORDERS, with: "a" }, true],
  ["Grep", { pattern: "a", path: ORDERS }, false],
  ["TodoWrite", { todos: [] }, false],
  ["mcp__holdfast__holdfast_draft_guard", { path: ORDERS, code: "a" }, false],
])("doctor names a call of %s with %j: %s", async (tool_name, tool_input, isNamed) => {
  const project = await shop();
  await hook(["claude-code"], { ...captured(project, "claude/PostToolUse-Read"), tool_name, tool_input });
  const { out, status } = await project.raw("doctor");
  expect([out.includes(`Claude Code has called ${tool_name},`), status]).toEqual([isNamed, Number(isNamed)]);
});

test.each([
  ["cat a.ts", ["a.ts"]],
  ["sed -n '1,20p' 'src/b c.ts' | head -5", ["src/b c.ts"]],
  ["cd src && nl -ba [id].ts; tail -n 3 ../a.ts", ["src/[id].ts", "a.ts"]],
  ['bash -lc "cat a.ts"', ["a.ts"]],
  ["echo hi\ncat > a.ts <<'EOF'\nit's cat src/[id].ts\nEOF", ["a.ts"]],
  ["echo a.ts; npm test a.ts; cat missing.ts src", []],
])("the shell command %j is on %j", (command, files) => {
  const project = new Project().write({ "a.ts": "", "src/b c.ts": "", "src/[id].ts": "" });
  expect(actionsOfCommands("bash", { command }, project.root, () => "").paths).toEqual(
    files.map((file) => project.path(file)),
  );
});

test("a patch's hunks go where their headings and their order say", () => {
  const hunks = ["@@ function b() {", "-x", "+y", "@@", " }", "+z", "*** End of File"];
  const [{ replacements }] = readPatch(
    ["*** Begin Patch", "*** Update File: a", ...hunks, "*** End Patch"].join("\n"),
    "/",
  );
  expect(applyReplacements("function a() {\r\nx\r\n}\r\nfunction b() {\r\nx\r\n}\r\n", replacements)).toBe(
    "function a() {\nx\n}\nfunction b() {\ny\n}\nz\n",
  );
});
