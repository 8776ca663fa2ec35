// For each client: how to start it against a stand-in, and what it calls its tools.
import { join } from "node:path";

const bin = (path) => join(import.meta.dirname, "node_modules", path);
const native = `linux-${process.arch}`;
const KEY = "dummy-key";
const call = (name, input, namespace) => ({ name, input, namespace });
const marked = (mark, text) => text.replace(/\n$/, "").replace(/^/gm, mark);
const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;
const editPatch = (path, from, to) => patch(`*** Update File: ${path}\n@@\n${marked("-", from)}\n${marked("+", to)}`);
const addPatch = (path, content) => patch(`*** Add File: ${path}\n${marked("+", content)}`);
// Codex's current models have one tool, `exec`, which runs JavaScript that calls the others.
const script = (name, input) => call("exec", `text(await tools.${name}(${JSON.stringify(input)}));`);

export const clients = {
  claude: {
    launch: ({ url, prompt, model }) => ({
      command: bin(`@anthropic-ai/claude-code-${native}/claude`),
      args: [
        "-p",
        prompt,
        "--permission-mode",
        "acceptEdits",
        "--allowedTools",
        "Bash,mcp__holdfast",
        ...(model ? ["--model", model] : []),
      ],
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    }),
    read: (file_path) => call("Read", { file_path }),
    edit: (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string }),
    write: (file_path, content) => call("Write", { file_path, content }),
    shell: (command) => call("Bash", { command }),
    mcp: (server, tool, input) => call(`mcp__${server}__${tool}`, input),
    subagent: (prompt) => call("Agent", { description: "Look", prompt, subagent_type: "general-purpose" }),
  },

  codex: {
    launch: ({ url, prompt, model, trust }) => ({
      command: bin(".bin/codex"),
      args: [
        "exec",
        "--sandbox",
        "workspace-write",
        ...(trust ? ["--trust", "--dangerously-bypass-hook-trust"] : []),
        ...(model ? ["-m", model] : []),
        prompt,
      ],
      env: { STAND_IN_KEY: KEY },
      files: {
        ".codex/config.toml": `model_provider = "stand-in"
[model_providers.stand-in]
name = "stand-in"
base_url = "${url}/v1"
env_key = "STAND_IN_KEY"
wire_api = "responses"
`,
      },
    }),
    read: (path) => script("exec_command", { cmd: `cat ${JSON.stringify(path)}` }),
    edit: (path, from, to) => script("apply_patch", editPatch(path, from, to)),
    write: (path, content) => script("apply_patch", addPatch(path, content)),
    shell: (cmd) => script("exec_command", { cmd }),
    mcp: (server, tool, input) => script(`mcp__${server}__${tool}`, input),
    subagent: (message) => call("spawn_agent", { task_name: "look", message, fork_turns: "none" }, "collaboration"),
  },

  gemini: {
    launch: ({ url, prompt, model = "gemini-2.5-pro", trust }) => ({
      command: bin(".bin/gemini"),
      args: ["-p", prompt, "-m", model, "--approval-mode", "yolo"],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, ...(trust && { GEMINI_CLI_TRUST_WORKSPACE: "true" }) },
      files: {
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false },
        }),
      },
    }),
    read: (file_path) => call("read_file", { file_path }),
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, old_string, new_string, instruction: "Edit." }),
    write: (file_path, content) => call("write_file", { file_path, content }),
    shell: (command) => call("run_shell_command", { command }),
    mcp: (server, tool, input) => call(`mcp_${server}_${tool}`, input),
    subagent: (prompt) => call("invoke_agent", { agent_name: "generalist", prompt }),
  },

  copilot: {
    launch: ({ url, prompt, model = "claude-sonnet-4.5", trust }) => ({
      command: bin(`@github/copilot-${native}/copilot`),
      args: ["-p", prompt, "--allow-all-tools", ...(trust ? ["--trust-folder"] : [])],
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: model,
        COPILOT_OFFLINE: "true",
      },
    }),
    read: (path) => call("view", { path }),
    edit: (path, old_str, new_str) => call("edit", { path, old_str, new_str }),
    write: (path, file_text) => call("create", { path, file_text }),
    shell: (command) => call("bash", { command, description: "Run" }),
    mcp: (server, tool, input) => call(`${server}-${tool}`, input),
    subagent: (prompt) => call("task", { name: "look", description: "Look", prompt, agent_type: "general-purpose" }),
  },

  cline: {
    // In its default mode it has no subagents and no MCP tools, and ends by calling `submit_and_exit`.
    launch: ({ url, prompt, model = "scripted", unattended }) => ({
      command: bin(`@cline/cli-${native}/bin/cline`),
      // It keeps a provider's address only in its own settings, which this command writes.
      setup: ["auth", "--provider", "openai-compatible", "--apikey", KEY, "--modelid", model, "--baseurl", `${url}/v1`],
      args: [prompt, ...(unattended ? [] : ["--act", "--auto-approve", "true"])],
    }),
    read: (path) => call("read_files", { files: [{ path }] }),
    edit: (path, old_text, new_text) => call("editor", { path, old_text, new_text }),
    write: (path, new_text) => call("editor", { path, new_text }),
    shell: (command) => call("run_commands", { commands: [command] }),
    // The server's name is the workspace's own.
    mcp: (_, tool, input, tools) =>
      call(
        tools.map((each) => each.function.name).find((name) => name.includes(`__${tool}`)),
        input,
      ),
    subagent: (task) => call("spawn_agent", { systemPrompt: "Look.", task }),
  },
};
