import { posix } from "node:path";
import { splitFrontMatter } from "../../analysis/rules/front-matter";
import { loadedImportsIn } from "../../analysis/rules/imports";
import { VersionedCache } from "../../base/cache";
import { type AgentId, SERVER_FILES } from "../../model/agents";
import type { JournalName } from "../../model/changes/change";
import { isCurrent } from "../../model/fold/memory-record";
import type { Memory } from "../../model/memories/memory";
import type { WorkspaceFiles } from "../../ports/files";
import type { SourceState } from "../../ports/sources";
import type { Ports } from "../../ports/workspace";
import { recordsWithContent } from "../memories/lookup";
import { importedAs } from "./imported";

type Loads = (path: string, files: WorkspaceFiles) => boolean;

interface Reader {
  name: RegExp;
  loads: Loads;
  /** How much of a file it loads. */
  bytes?: (files: WorkspaceFiles) => number;
}

/** Claude Code and Copilot have been seen to load this much of a file. */
const TESTED_BYTES = 128 * 1024;
const CODEX_BYTES = 32 * 1024;
const MAX_IMPORT_HOPS = 4;
const CLAUDE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const CLAUDE_SETTINGS = [".claude/settings.json", ".claude/settings.local.json"];
const CODEX_SETTINGS = SERVER_FILES.codex;
/** These decide which rule files an agent loads by itself, and need not be followed files. */
export const DECIDING_FILES = [...CLAUDE_FILES, ...CLAUDE_SETTINGS, CODEX_SETTINGS, "AGENTS.md", "AGENTS.override.md"];
const COPILOT_FILES = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"];
const COPILOT_INSTRUCTIONS = /^\.github\/instructions\/.*\.instructions\.md$/;

/**
 * What each agent has in its first request, as test/agents shows with the real client. A file that it loads on some
 * trigger is not listed, nor is an agent that no test runs: a rule told twice costs less than one never told.
 */
const AGENTS: Reader[] = [
  { name: /^claude([- ]?code)?$/i, loads: claudeStartsWith },
  { name: /^copilot(-cli)?$/i, loads: copilotStartsWith },
  {
    name: /^codex(-mcp-client)?$/i,
    loads: (path, files) => path === (files.kindOf("AGENTS.override.md") ? "AGENTS.override.md" : "AGENTS.md"),
    bytes: codexBytes,
  },
];

/** What each format's tool loads whenever it would load an exported copy. */
const EXPORT_FORMATS: Reader[] = [
  { name: /^claude$/, loads: claudeLoads },
  { name: /^copilot$/, loads: copilotLoads },
  { name: /^cursor$/, loads: cursorLoads },
  { name: /^cline$/, loads: (path) => /^(\.clinerules|\.cline\/rules)(\/[^/]+)?$|^AGENTS\.md$/.test(path) },
];

const loadedLines = new VersionedCache<string, number>(10_000);

/**
 * The rule file from which an agent has this memory already, in the same words. An export gives the `journal` that it
 * is of, and its format as `agent`. For it a file that is loaded on a trigger counts too, as the copy would be no surer.
 */
export function fileReadBy(
  workspace: Ports<"files" | "records" | "sources">,
  agent: string,
  memory: Pick<Memory, "content" | "provenance">,
  journal?: JournalName,
): string | undefined {
  const { files, sources } = workspace;
  const reader = (journal ? EXPORT_FORMATS : AGENTS).find(({ name }) => name.test(agent));
  if (!reader || memory.provenance.tool === undefined) return undefined;
  files.check(DECIDING_FILES);
  const linesOf = (path: string) =>
    loadedLines.get(files.snapshot, `${journal ?? ""}\0${agent}\0${path}`, () =>
      files.asSaved(() => countLoadedLines(reader, path, files)),
    );
  return recordsWithContent(workspace, memory.content).find((record) => {
    const { tool, file = "", onRequest } = record.provenance;
    if (tool === undefined || onRequest || !isCurrent(record) || (journal && record.journal !== journal)) return false;
    const state = sources.states().get(file);
    // An export is loaded in every conversation, so a copy there would undo the slimming.
    const isMoved = journal !== undefined && state?.moved[record.id] !== undefined;
    return (
      state &&
      (isMoved ? linesOf(file) > 0 : isWithin(state, record.id, linesOf(file))) &&
      !importedAs(workspace, record.id)?.isOverridden
    );
  })?.provenance.file;
}

/**
 * The rule files that each agent loads in every conversation, by their real paths. For Cursor, Cline and VS Code this goes by
 * their documentation, so it is only reported, and nothing is withheld for it.
 */
export function loadedAtStart(files: WorkspaceFiles, agent: AgentId, ruleFiles: string[]): string[] {
  const byFormat = (path: string) => EXPORT_FORMATS.some(({ name, loads }) => name.test(agent) && loads(path, files));
  const loads: Partial<Record<AgentId, (path: string) => boolean>> = {
    gemini: (path) => withImports(["GEMINI.md"], files).has(path),
    vscode: (path) => copilotStartsWith(path, files),
    cursor: (path) =>
      path.endsWith(".mdc")
        ? /^\.cursor\//.test(path) && isAlwaysApplied(path, files)
        : !path.includes("/") && byFormat(path),
    cline: (path) => byFormat(path) && frontMatterOf(files, path).paths === undefined,
  };
  const isLoaded = loads[agent] ?? ((path) => AGENTS.some((each) => each.name.test(agent) && each.loads(path, files)));
  return [...new Set(ruleFiles.filter(isLoaded).flatMap((path) => files.realPath(path) ?? []))];
}

/** Whether the first lines of a file hold all of a rule, as its memory has it. */
function isWithin(state: SourceState, id: string, lines: number): boolean {
  const start = state.lines[id];
  if (start === undefined || start > lines || state.drifted.includes(id) || state.held.includes(id)) return false;
  // Only where rules start is known, so the last one before a cut may reach past it.
  return lines === Infinity || Object.values(state.lines).some((next) => next > start && next <= lines + 1);
}

/** Infinity if the whole file is loaded. */
function countLoadedLines({ loads, bytes }: Reader, path: string, files: WorkspaceFiles): number {
  const real = files.realPath(path) ?? path;
  // CLAUDE.md is often a link to AGENTS.md, or the other way round.
  const siblings = ["AGENTS.md", "CLAUDE.md"].map((name) => posix.join(posix.dirname(path), name));
  const names = [path, ...siblings.filter((sibling) => files.realPath(sibling) === real)];
  const text = names.some((name) => loads(name, files)) ? files.read(path) : undefined;
  if (text === undefined) return 0;
  const encoded = Buffer.from(text);
  // Agents read UTF-8. A file in that has as many bytes as its text, or three more for a byte order mark.
  const extra = (files.size(real) ?? 0) - encoded.length;
  if (extra !== 0 && extra !== 3) return 0;
  const limit = (bytes?.(files) ?? TESTED_BYTES) - extra;
  return encoded.length <= limit ? Infinity : encoded.toString("utf8", 0, limit).split("\n").length - 1;
}

function claudeStartsWith(path: string, files: WorkspaceFiles): boolean {
  const settings = CLAUDE_SETTINGS.map((name) => files.read(name));
  if (settings.some((text) => text?.includes('"claudeMdExcludes"'))) return false;
  if (!/^\.claude\/rules\/.*\.md$/.test(path)) return withImports(topClaudeFiles(files), files).has(path);
  const { paths, globs } = frontMatterOf(files, path);
  return paths === undefined && globs === undefined;
}

function claudeLoads(path: string, files: WorkspaceFiles): boolean {
  if (/(^|\/)\.claude\/rules\/.*\.md$/.test(path)) return true;
  const name = topClaudeFiles(files).includes("AGENTS.md") ? /(^|\/)(CLAUDE|AGENTS)\.md$/ : /(^|\/)CLAUDE\.md$/;
  const own = files.list().filter((file) => name.test(file) && !isAnotherTools(file));
  return withImports(own, files).has(path);
}

/** Claude Code reads AGENTS.md only in a project that has no file of its own. */
function topClaudeFiles(files: WorkspaceFiles): string[] {
  const own = CLAUDE_FILES.filter((path) => files.kindOf(path));
  return own.length > 0 ? own : ["AGENTS.md"];
}

function withImports(paths: string[], files: WorkspaceFiles): Set<string> {
  const hops = new Map(paths.map((path) => [path, 0]));
  for (const [path, count] of hops) {
    // It is not known where the imports of a link to another folder start from.
    const isLinkedAway = posix.dirname(files.realPath(path) ?? path) !== posix.dirname(path);
    if (count === MAX_IMPORT_HOPS || isLinkedAway) continue;
    for (const target of loadedImportsIn(path, files.read(path) ?? ""))
      if (!hops.has(target)) hops.set(target, count + 1);
  }
  return new Set(hops.keys());
}

function copilotStartsWith(path: string, files: WorkspaceFiles): boolean {
  if (!COPILOT_INSTRUCTIONS.test(path)) return COPILOT_FILES.includes(path);
  const { applyto, excludeagent } = frontMatterOf(files, path);
  return (applyto === "**" || applyto === "**/*") && excludeagent === undefined;
}

function copilotLoads(path: string, files: WorkspaceFiles): boolean {
  return COPILOT_INSTRUCTIONS.test(path) ? hasText(frontMatterOf(files, path).applyto) : COPILOT_FILES.includes(path);
}

function cursorLoads(path: string, files: WorkspaceFiles): boolean {
  if (/(^|\/)AGENTS\.md$/.test(path)) return !isAnotherTools(path);
  if (!/(^|\/)\.cursor\/rules\/.*\.mdc$/.test(path)) return path === ".cursorrules";
  return isAlwaysApplied(path, files) || [frontMatterOf(files, path).globs].flat().some(hasText);
}

function isAlwaysApplied(path: string, files: WorkspaceFiles): boolean {
  return String(frontMatterOf(files, path).alwaysapply).toLowerCase() === "true";
}

/** A project's setting counts only where Codex trusts the project, so a higher one is not relied on. */
function codexBytes(files: WorkspaceFiles): number {
  const setting = /^\s*project_doc_max_bytes\s*=\s*([\d_]+)/m.exec(files.read(CODEX_SETTINGS) ?? "")?.[1];
  return setting === undefined ? CODEX_BYTES : Math.min(Number(setting.replaceAll("_", "")), CODEX_BYTES);
}

function isAnotherTools(path: string): boolean {
  return /(^|\/)\.(ruler|junie)\//.test(path);
}

function frontMatterOf(files: WorkspaceFiles, path: string): Record<string, unknown> {
  return splitFrontMatter(files.read(path) ?? "").fields;
}

function hasText(value: unknown): boolean {
  return typeof value === "string" && /[^\s"']/.test(value);
}
