import { resolveClaims } from "../../analysis/decision-records/chains";
import type { DecisionRecord } from "../../analysis/decision-records/records";
import { reasonToPassOver, reasonToSkip, sourceAt, sourceIfNamed } from "../../analysis/rules/discover";
import { importsIn } from "../../analysis/rules/imports";
import type { Rule, SourceFile } from "../../analysis/rules/rule";
import { attempt, gitFailed, HoldfastError } from "../../base/errors";
import { compareText } from "../../base/lists";
import { hashContent } from "../../model/memories/fields";
import type { WorkspaceFiles } from "../../ports/files";
import type { Ports } from "../../ports/workspace";
import { workspacePath } from "../../read/anchors/workspace-path";
import { movedFrom, originAmong } from "../../read/sources/moved";
import { OUTSIDE, parseSource } from "./parse-source";

export interface ReadFile extends SourceFile {
  rules: Rule[];
  /** Git would not share the text, so its rules are not shared either. */
  isPrivate: boolean;
  /** For a decision record, the paths of those that supersede it. */
  successors: string[];
}

export interface Reading {
  files: ReadFile[];
  skipped: { path: string; reason: string }[];
  notes: { path: string; note: string }[];
  /** Whether rules that came from a path would have been seen if they were still there. */
  covers: (path: string) => boolean;
}

export interface ImportPlaces {
  /** Files and folders in the workspace. Without them and `outside`, all that can be found. */
  paths?: string[];
  /** Files from outside the workspace, under their bare names. Only a hash of `folder` is kept, to tell them apart. */
  outside?: { path: string; text: string; folder?: string }[];
  from?: string;
}

/** The rule files and decision records that git does not ignore, and the files that Claude Code's import with `@path`. */
export function findRuleFiles({ files }: Ports<"files">): { files: SourceFile[] } {
  const found = new Map(
    [...files.list(), ...inLinkedFolders(files)]
      .flatMap((path) => (isLinkedFolder(files, path) ? [] : (sourceAt(path) ?? [])))
      .map((source) => [source.path, source]),
  );
  for (const { path, tool, base } of found.values())
    for (const target of tool === "claude" ? importsIn(path, files.read(path) ?? "") : [])
      if (!found.has(target) && files.list().includes(target)) found.set(target, { path: target, tool, base });
  return { files: [...found.values()].sort((a, b) => compareText(a.path, b.path)) };
}

/** Git lists a link to a folder as one file, so the files in it are listed under the link's name too. */
function inLinkedFolders(files: WorkspaceFiles): string[] {
  return files.list().flatMap((link) => {
    const real = isLinkedFolder(files, link) ? files.realPath(link) : undefined;
    const inside = real === undefined ? [] : files.list().filter((path) => path.startsWith(`${real}/`));
    return inside.map((path) => link + path.slice(real?.length));
  });
}

/** Whether a listed path that would be a folder of rules, or hold one, is no file. It may lead out of the workspace. */
function isLinkedFolder(files: WorkspaceFiles, path: string): boolean {
  const mayHoldRules = /(^|\/)\.|memory-bank/.test(path) && !/\w\.\w+$/.test(path) && holdsRuleFiles(`${path}/`);
  return mayHoldRules && files.kindOf(path) !== "file" && !files.isLeftOut(path);
}

/** A folder is judged by the names that rule files in it would have. */
function holdsRuleFiles(folder: string): boolean {
  return ["x.md", "rules/x.md", "steering/x.md", "instructions/x.md"].some((name) => {
    const tool = sourceAt(folder + name)?.tool;
    return tool !== undefined && tool !== "adr";
  });
}

export function readSources(
  workspace: Ports<"files" | "git" | "progress">,
  { paths, outside = [], from }: ImportPlaces,
): Reading {
  const { files, git } = workspace;
  const places = paths?.map((path) => workspacePath(files, path, from)) ?? (outside.length > 0 ? [] : [""]);
  const gitError = files.listingError();
  if (gitError && places.some((place) => files.kindOf(place) !== "file")) throw gitFailed(gitError);
  const isAsked = (path: string) =>
    places.some((place) => place === "" || place === path || path.startsWith(`${place}/`));
  const all = findRuleFiles(workspace).files;
  const named = places.filter((place) => files.kindOf(place) === "file" && !all.some(({ path }) => path === place));
  const sources = [
    ...all.filter(({ path }) => isAsked(path)),
    ...named.map((path) => sourceIfNamed(path) ?? guessSource(path, files.read(path))),
  ];
  for (const path of sources.flatMap((source) => movedFrom(files, source.path)))
    if (!sources.some((source) => source.path === path)) sources.push(...all.filter((source) => source.path === path));
  const isIgnored = (path: string) =>
    git.ignored().some((entry) => entry === path || (entry.endsWith("/") && path.startsWith(entry)));
  const skipped = skippedFiles(workspace).filter(({ path }) => isAsked(path) && !named.includes(path));

  const read: ReadFile[] = [];
  const records: DecisionRecord[] = [];
  const failed = new Set<string>();
  const inputs = [
    ...sources.map((source) => ({ source, text: undefined })),
    ...outside.map(({ path, text, folder = "" }) => {
      const source = sourceIfNamed(path) ?? guessSource(path, text);
      return { source: { ...source, path: `<outside ${hashContent(folder).slice(0, 6)}>/${path}` }, text };
    }),
  ];
  for (const [done, { source, text: given }] of inputs.entries()) {
    workspace.progress("reading files", done, inputs.length);
    const { path } = source;
    // Its rules are read with the file that points to it.
    if (given === undefined && originAmong(files, [...sources, ...all], path)) {
      read.push({ ...source, rules: [], isPrivate: gitError !== undefined, successors: [] });
      continue;
    }
    const real = given === undefined ? (files.realPath(path) ?? path) : path;
    const isHiddenLink = real !== path && (isIgnored(real) || /^\.git\/|\.local\.md$/i.test(real));
    const isPrivate =
      given !== undefined ||
      gitError !== undefined ||
      isHiddenLink ||
      /\.local\.md$/i.test(path) ||
      (named.includes(path) && isIgnored(path));
    const rules = attempt(() => {
      if (isHiddenLink && !places.includes(path))
        throw new HoldfastError(
          "invalid",
          `It is a link to ${real}, which is not shared. Name it to import its rules as private memories.`,
        );
      const skipReason = places.includes(path) && source.tool !== "adr" ? undefined : reasonToSkip(source);
      if (skipReason) throw new HoldfastError("invalid", skipReason);
      return parseSource(files, source, given ?? textOf(files, source, sources), records);
    });
    if (rules instanceof HoldfastError) {
      failed.add(path);
      skipped.push({ path, reason: rules.message });
      continue;
    }
    read.push({ ...source, rules, isPrivate, successors: [] });
    if (rules.length === 0) skipped.push({ path, reason: "It holds no rules of its own." });
  }

  const { successors, notes } = resolveClaims(records);
  for (const file of read) file.successors = [...(successors.get(file.path) ?? [])];
  for (const { path, oddStatus } of records)
    if (oddStatus)
      notes.push({ path, note: `Its status "${oddStatus.slice(0, 60)}" is not known, so it is a candidate.` });
  for (const { path } of gitError ? read : [])
    notes.push({ path, note: `Its rules are kept private. ${gitFailed(gitError ?? "").message}` });
  const isRead = new Set(read.map(({ path }) => path));
  const covers = (path: string) =>
    isRead.has(path) ||
    // The rules of a file that has become a link are now those of its target.
    (!OUTSIDE.test(path) && (failed.has(path) || !isAsked(path)) && isRead.has(files.realPath(path) ?? "")) ||
    (!OUTSIDE.test(path) && isAsked(path) && !failed.has(path) && !files.kindOf(path));
  return { files: read, skipped, notes, covers };
}

/** The rule files, and the ignored folders of them, that are imported only when they are named. */
function skippedFiles({ files, git }: Ports<"files" | "git">): Reading["skipped"] {
  // Git lists an ignored folder as a whole, so it is judged by the name that a rule file in it would have.
  const ignored = git
    .ignored()
    .filter(
      (path) => sourceAt(path) ?? sourceAt(`${path}rules/x.md`) ?? (path.endsWith("rules/") && sourceAt(`${path}x.md`)),
    )
    .filter((path) => !/^\.(github|claude)\/$/.test(path) || files.kindOf(`${path}rules`))
    .map((path) => ({ path, reason: "Git ignores it. Name a file to import its rules as private memories." }));
  const doubtful = files.list().flatMap((path) => {
    const reason = reasonToPassOver(path);
    return reason && sourceIfNamed(path) ? [{ path, reason: `${reason} Name it to import it.` }] : [];
  });
  const unreachable = files
    .list()
    .filter((path) => isLinkedFolder(files, path) && (files.realPath(path) === undefined || files.isRepository(path)))
    .map((path) => ({
      path,
      reason: "It leads out of this repository, or nowhere. Name a file in it to import that.",
    }));
  return [...ignored, ...doubtful, ...unreachable];
}

function guessSource(path: string, text = ""): SourceFile {
  const isRecord =
    /^#+ *(decision( outcome)?|entscheidung)\s*$/im.test(text) && /^\W*(status|context|kontext)\b/im.test(text);
  return { path, tool: isRecord ? "adr" : "agents", base: "" };
}

export function textOf(files: WorkspaceFiles, { path, base }: SourceFile, all: SourceFile[]): string {
  const real = files.realPath(path);
  if (real === undefined) throw new HoldfastError("invalid", "It is a link that is broken or leaves the workspace.");
  if (real !== path && all.some((other) => other.path === real && other.base === base))
    throw new HoldfastError("invalid", `It is a link to ${real}.`);
  const text = files.read(path);
  if (text === undefined) throw new HoldfastError("invalid", "It is not text, is very large, or cannot be read.");
  return text;
}
