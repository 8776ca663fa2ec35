import { resolveClaims } from "../../analysis/decision-records/chains";
import type { DecisionRecord } from "../../analysis/decision-records/records";
import { sourceAt, sourceIfNamed } from "../../analysis/rules/discover";
import { FORMATS, type Tool } from "../../analysis/rules/formats";
import { isGenerated } from "../../analysis/rules/marker";
import { isMovedPath } from "../../analysis/rules/moved-path";
import type { Rule, SourceFile } from "../../analysis/rules/rule";
import { attempt, HoldfastError } from "../../base/errors";
import { OVERLAY_ID } from "../../model/changes/sources";
import { compareEntries } from "../../model/fold/order";
import type { WorkspaceFiles } from "../../ports/files";
import type { KnownSource } from "../../ports/sources";
import type { Ports } from "../../ports/workspace";
import { mayQuote } from "../../read/following/capture";
import { originAmong } from "../../read/sources/moved";
import { parseSource } from "../import/parse-source";
import type { ReadFile, Reading } from "../import/read-rules";

/** What the imported files say now, or said last. One that has become Holdfast's own export is not among the files. */
export function readKnownSources(
  workspace: Ports<"files" | "git" | "records" | "sources">,
  sources: KnownSource[],
): Reading {
  const { files } = workspace;
  const read: ReadFile[] = [];
  const skipped: Reading["skipped"] = [];
  const records: DecisionRecord[] = [];
  for (const known of sources) {
    const source = sourceFileOf(known);
    const rules = attempt(() => {
      if (files.kindOf(known.path) !== "file") {
        const last = known.followed && !isMovedPath(known.path) ? lastText(workspace, known.path) : undefined;
        const readMoved = (path: string) => files.read(path) ?? lastCommitted(workspace, path);
        return last === undefined ? undefined : parseSource(files, source, last, records, readMoved);
      }
      if (known.journal === "shared" && !mayShare(workspace, known.path))
        throw new HoldfastError("invalid", "Git does not share it, so its text is not read into the team's memories.");
      const text = files.read(known.path);
      if (text === undefined) throw new HoldfastError("invalid", "It is not text, is very large, or cannot be read.");
      if (isGenerated(text)) return undefined;
      const isReadElsewhere =
        isLinkToFollowedFile(workspace, source) || originAmong(files, workspace.sources.all(), known.path);
      return isReadElsewhere ? [] : parseSource(files, source, text, records);
    });
    if (rules instanceof HoldfastError) skipped.push({ path: known.path, reason: rules.message });
    else if (rules) read.push({ ...source, rules, isPrivate: known.journal === "personal", successors: [] });
  }
  const { successors } = resolveClaims(records);
  for (const file of read) file.successors = [...(successors.get(file.path) ?? [])];
  const covered = new Set(sources.map(({ path }) => path));
  for (const { path } of skipped) covered.delete(path);
  return { files: read, skipped, notes: [], covers: (path) => covered.has(path) };
}

/** The last committed text of a file that is gone, if commits changed it after its last import. */
function lastText(workspace: Ports<"git" | "records">, path: string): string | undefined {
  const { records } = workspace;
  const text = lastCommitted(workspace, path);
  if (text === undefined || isGenerated(text)) return undefined;
  const imports = records
    .importedRules()
    .flatMap((rule) => (rule.path === path ? records.history(rule.id) : []))
    .filter(({ change }) => change.source.kind === "import" && change.id !== OVERLAY_ID);
  return textAt(workspace, path, imports.sort(compareEntries).at(-1)?.change.source.commit) === text ? undefined : text;
}

function lastCommitted(workspace: Ports<"git">, path: string): string | undefined {
  return textAt(workspace, path, "HEAD") ?? textAt(workspace, path, `${workspace.git.lastCommitChanging(path) ?? ""}^`);
}

function textAt({ git }: Ports<"git">, path: string, commit = ""): string | undefined {
  return /^(HEAD|[0-9a-f]{7,64}\^?)$/.test(commit) ? git.committedTexts([path], commit).get(path) : undefined;
}

function sourceFileOf({ path, tool, base }: KnownSource): SourceFile {
  return {
    path,
    tool: Object.hasOwn(FORMATS, tool) ? (tool as Tool) : "agents",
    base: base ?? sourceIfNamed(path)?.base ?? "",
  };
}

/** Anyone who can commit can claim that a file is followed, so the claim must not reach a file that git ignores. */
function mayShare(workspace: Ports<"files">, path: string): boolean {
  const { files } = workspace;
  const real = files.realPath(path) ?? path;
  if (/\.local\.md$/i.test(real)) return false;
  return files.listingError() ? real === path && sourceAt(path) !== undefined : mayQuote(workspace, path);
}

function isLinkToFollowedFile({ files, sources }: Ports<"files" | "sources">, { path, base }: SourceFile): boolean {
  const real = files.realPath(path);
  return real !== path && sources.all().some((other) => other.path === real && other.followed && other.base === base);
}

/** A source's rules, with its moved ones, if files had the texts that `read` gives. None if it cannot be split into rules. */
export function rulesOfSource(files: WorkspaceFiles, source: KnownSource, read: (path: string) => string | undefined) {
  const rules = attempt(() => parseSource(files, sourceFileOf(source), read(source.path) ?? "", [], read));
  return rules instanceof HoldfastError ? [] : rules;
}

/** The rules that one file would hold or point to if it had some text, with their lines there. `path` is where their ids come from. */
export function rulesOfText({ files, sources }: Ports<"files" | "sources">, file: KnownSource, text: string) {
  const source = originAmong(files, sources.all(), file.path) ?? file;
  const rules = rulesOfSource(files, source, (path) => (path === file.path ? text : files.read(path)))
    .filter(({ moved }) => source === file || moved?.path === file.path)
    .map((rule): Rule => (source === file ? rule : { ...rule, line: rule.moved?.line ?? rule.line, moved: undefined }));
  return { rules, path: source.path };
}
