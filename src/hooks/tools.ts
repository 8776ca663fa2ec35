import { resolve } from "node:path";
import { FILE_TOOL_WORDS, kindOfTool, type ToolKind, type Tools } from "../core/model/agent-tools";
import type { CellEdit, ProposedEdit, Replacement } from "../core/model/hook-events";
import { type Action, asPayload, listIn, parsed, type Payload, textIn } from "./event";
import { readPatch } from "./patch";
import { actionsOfCommands, existingFiles } from "./shell";

// The clients name the fields of their tools differently, but none uses another's name for something else.

const SEARCH_BLOCK = /^[-<]{3,} SEARCH>?\r?\n([^]*?)^={3,}\r?\n([^]*?)^[+>]{3,} REPLACE>?$/gm;
const FILE_TOOL = new RegExp(FILE_TOOL_WORDS.join("|"), "i");
const NEW_TEXT = /^(contents?|code|diff|patch|edits|(new|file)_?(text|str|string|source))$/i;

export interface ToolCall {
  name: string;
  input: unknown;
  cwd: string;
  /** What the client says of it, once it has ended. */
  result?: () => unknown;
}

/** What a tool call means: the checks before it runs or the commands that it ran, and the files that it touches. */
export function readToolCall(tools: Tools, call: ToolCall): { actions: Action[]; paths: string[] } {
  const { name, cwd, result } = call;
  const input = parsed(call.input);
  const fields = typeof input === "string" || Array.isArray(input) ? { input } : asPayload(input);
  const kind = kindOfTool(tools, name);
  if (kind === "other" || kind === "subagent") return { actions: [], paths: [] };
  if (kind === "finish") return { actions: result ? [] : [{ kind: "stop", isRepeat: false }], paths: [] };
  const unknown = (isUnknown: boolean): Action[] => (isUnknown ? [{ kind: "unknown-tool", name }] : []);
  if (!kind) return { actions: unknown(seemsToTouchFiles(name, fields, cwd)), paths: [] };
  // A known tool whose fields have been renamed is as good as unknown.
  const hasFields = Object.keys(fields).length > 0;
  if (kind === "read") {
    const paths = pathsIn(fields, cwd);
    return {
      actions: unknown(hasFields && paths.length === 0),
      paths: result ? paths : existingFiles(paths, Infinity),
    };
  }
  const isShell = kind === "bash" || kind === "powershell" || kind === "shell";
  const edits = patchIn(fields, cwd, isShell) ?? (isShell ? [] : editsOf(kind, fields, cwd));
  if (isShell && edits.length === 0) {
    const { actions, paths } = actionsOfCommands(kind, fields, cwd, result);
    return { actions: [...actions, ...unknown(hasFields && actions.length === 0)], paths };
  }
  if (edits.length === 0) return { actions: unknown(hasFields), paths: [] };
  return {
    actions: result ? [] : [{ kind: "before-edit", edits }],
    paths: edits.flatMap((edit) =>
      edit.kind === "remove" ? [] : (edit.kind === "replace" && edit.movedTo) || edit.path,
    ),
  };
}

function seemsToTouchFiles(name: string, fields: Payload, cwd: string): boolean {
  if (name.includes("holdfast")) return false;
  if (patchIn(fields, cwd, false)) return true;
  if (/shell|terminal|exec|run/i.test(name) && ("command" in fields || "commands" in fields)) return true;
  const paths = pathsIn(fields, cwd);
  const hasNewText = Object.keys(fields).some((key) => NEW_TEXT.test(key));
  return hasNewText ? paths.length > 0 : FILE_TOOL.test(name) && existingFiles(paths).length > 0;
}

function patchIn(fields: Payload, cwd: string, isCommand: boolean): ProposedEdit[] | undefined {
  const patch = textIn(fields, "command", "input", "patch") ?? "";
  const isPatch = patch.includes("*** Begin Patch") && (!isCommand || /^\s*apply_?patch\b/.test(patch));
  return isPatch ? readPatch(patch, cwd) : undefined;
}

function editsOf(kind: ToolKind, fields: Payload, cwd: string): ProposedEdit[] {
  const parts = listIn(fields, "edits", "replacements").map((part) => ({ ...fields, ...asPayload(part) }));
  return (parts.length > 0 ? parts : [fields]).flatMap((part): ProposedEdit[] => {
    const path = pathIn(part, cwd);
    if (path === undefined) return [];
    if (kind === "remove") return [{ kind, path }];
    if (kind === "cell") return [{ kind, path, ...cellEditOf(part) }];
    const text = textIn(part, "content", "file_text", "contents", "code");
    if (text !== undefined && (kind === "write" || kind === "sketch")) return [{ kind, path, text }];
    const replacements = replacementsIn(part);
    return replacements.length > 0 ? [{ kind: "replace", path, replacements }] : [];
  });
}

function cellEditOf(fields: Payload): CellEdit {
  const mode = textIn(fields, "edit_mode", "editType");
  return {
    cell: textIn(fields, "cell_id", "cellId") ?? "",
    mode: mode === "insert" || mode === "delete" ? mode : "replace",
    type: textIn(fields, "language") === "markdown" ? "markdown" : textIn(fields, "cell_type"),
    source: textIn(fields, "new_source", "newCode") ?? listIn(fields, "newCode").join("\n"),
  };
}

function replacementsIn(fields: Payload): Replacement[] {
  const old = textIn(fields, "old_string", "old_str", "oldString", "old_text");
  const text = textIn(fields, "new_string", "new_str", "newString", "new_text");
  const beforeLine = Number(fields.insert_line);
  if (text !== undefined && beforeLine >= 1) return [{ old: "", text, beforeLine }];
  const isGlobal =
    fields.replace_all === true || fields.allow_multiple === true || Number(fields.expected_replacements) > 1;
  if (old !== undefined || text !== undefined) return [{ old: old ?? "", text: text ?? "", isGlobal }];
  const blocks = (textIn(fields, "diff") ?? "").matchAll(SEARCH_BLOCK);
  return Array.from(blocks, ([, search = "", replacement = ""]) => ({ old: search, text: replacement }));
}

function pathsIn(fields: Payload, cwd: string): string[] {
  const listed = ["files", "paths", "file_paths", "include", "input"].flatMap((key) => parsed(fields[key]) ?? []);
  return [fields, ...listed].flatMap(
    (each) => pathIn(typeof each === "string" ? { path: each } : asPayload(each), cwd) ?? [],
  );
}

function pathIn(fields: Payload, cwd: string): string | undefined {
  const path = textIn(fields, "file_path", "path", "filePath", "notebook_path");
  return path ? resolve(cwd, nativePath(path)) : undefined;
}

/** Cursor gives a Windows path as a URI has it: `/c:/Users/…`. */
export function nativePath(path: string, platform = process.platform): string {
  return platform === "win32" ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
}
