import type { AgentId } from "./agents";

/**
 * What a tool does. `edit` replaces text or applies a patch. `sketch` gives new code between comments that stand for the
 * rest, for another model to merge. `finish` ends the agent's work. `other` only seems to touch the project's files.
 */
export type ToolKind =
  | "read"
  | "write"
  | "edit"
  | "sketch"
  | "cell"
  | "remove"
  | "bash"
  | "powershell"
  /** The system's own: PowerShell on Windows. */
  | "shell"
  | "subagent"
  | "finish"
  | "other";

export type Tools = Partial<Record<string, ToolKind>>;

/** Each client's tools, by the names that its hooks give. Matchers, payloads and `doctor` all go by this. */
export const AGENT_TOOLS: Record<AgentId, Tools> = {
  "claude-code": {
    Read: "read",
    Edit: "edit",
    MultiEdit: "edit",
    Write: "write",
    NotebookEdit: "cell",
    Bash: "bash",
    PowerShell: "powershell",
  },
  codex: { apply_patch: "edit", Bash: "shell", view_image: "other" },
  gemini: {
    read_file: "read",
    read_many_files: "read",
    replace: "edit",
    write_file: "write",
    run_shell_command: "shell",
    invoke_agent: "subagent",
  },
  copilot: {
    view: "read",
    edit: "edit",
    apply_patch: "edit",
    create: "write",
    bash: "bash",
    powershell: "powershell",
  },
  cursor: { Read: "read", Write: "write", Delete: "remove", Shell: "shell", ReadLints: "other" },
  cline: {
    read_files: "read",
    editor: "edit",
    apply_patch: "edit",
    run_commands: "shell",
    submit_and_exit: "finish",
    // Its extension before version 4.
    read_file: "read",
    write_to_file: "write",
    replace_in_file: "edit",
    execute_command: "shell",
  },
  vscode: {
    read_file: "read",
    create_file: "write",
    replace_string_in_file: "edit",
    multi_replace_string_in_file: "edit",
    apply_patch: "edit",
    insert_edit_into_file: "sketch",
    edit_notebook_file: "cell",
    run_in_terminal: "shell",
    send_to_terminal: "shell",
    runSubagent: "subagent",
    memory: "other",
    view_image: "other",
    read_notebook_cell_output: "other",
    run_notebook_cell: "other",
  },
};

export function kindOfTool(tools: Tools, name: string): ToolKind | undefined {
  return Object.hasOwn(tools, name) ? tools[name] : undefined;
}

/** A tool with one of these words in its name may touch files. Hooks ask to hear of it, so that a new one is noticed. */
export const FILE_TOOL_WORDS = ["read", "view", "edit", "write", "create", "replace", "insert", "patch", "delete"];
