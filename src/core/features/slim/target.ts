import { posix } from "node:path";
import { sourceIfNamed } from "../../analysis/rules/discover";
import { importsIn, withoutImportLines } from "../../analysis/rules/imports";
import { isGenerated } from "../../analysis/rules/marker";
import { isMovedPath } from "../../analysis/rules/moved-path";
import { HoldfastError } from "../../base/errors";
import { AGENT_IDS } from "../../model/agents";
import type { Ports } from "../../ports/workspace";
import { workspacePath } from "../../read/anchors/workspace-path";
import { movedFrom } from "../../read/sources/moved";
import { loadedAtStart } from "../../read/sources/readers";
import { findRuleFiles } from "../import/read-rules";

type TargetPorts = Ports<"files" | "git" | "sources">;

export interface Target {
  path: string;
  text: string;
  /** The folder that it applies to. */
  base: string;
  isImported: boolean;
  /** A link in another folder leads to it. */
  isLinkedFromElsewhere: boolean;
}

/** The rule files that some agent loads in every conversation, the largest first. */
export function alwaysLoaded(workspace: Ports<"files">): string[] {
  const { files } = workspace;
  const all = findRuleFiles(workspace).files.map(({ path }) => path);
  const loaded = new Set(AGENT_IDS.flatMap((agent) => loadedAtStart(files, agent, all)));
  return [...loaded].sort((a, b) => (files.size(b) ?? 0) - (files.size(a) ?? 0));
}

/** The rule file that a person means: the one that a link leads to, or that a file with nothing else in it imports. */
export function targetOf(
  workspace: TargetPorts,
  { file, from, undo }: { file?: string; from?: string; undo?: boolean },
): Target {
  const { files, git, sources } = workspace;
  const asked = file === undefined ? defaultFile(workspace, undo) : workspacePath(files, file, from);
  const refusal = (cause: string) => new HoldfastError("invalid", `${asked} cannot be slimmed: ${cause}.`);
  const named = files.read(asked);
  if (named === undefined)
    throw refusal(files.kindOf(asked) ? "it is not a text file" : "there is no such file in the workspace");
  const [imported, second] = importsIn(asked, named);
  const isOnlyImport =
    imported !== undefined && !second && withoutImportLines(named).replace(/^#.*/gm, "").trim() === "";
  const real = files.realPath(isOnlyImport ? imported : asked) ?? asked;

  const found = findRuleFiles(workspace).files;
  const isSame = ({ path }: { path: string }) => files.realPath(path) === real;
  const known = sources.all().find(({ path }) => path === real) ?? sources.all().find(isSame);
  const source = known ?? found.find(({ path }) => path === real) ?? found.find(isSame) ?? sourceIfNamed(real);
  const text = files.read(real) ?? "";
  if (!source) throw refusal("it is no rule file that Holdfast knows. Import it first");
  if (["adr", "codetour", "coderabbit"].includes(source.tool) || isMovedPath(real))
    throw refusal("no agent loads it in every conversation");
  if (isGenerated(text)) throw refusal("Holdfast exported it");
  if (known?.journal === "personal" || /\.local\.md$/i.test(real) || git.isIgnored(real))
    throw refusal("it is private, and its sections would be shared");
  if (known && !known.followed)
    throw refusal(`it was imported as a copy. Follow it first: holdfast import ${source.path}`);
  const problem = sources.states().get(source.path)?.problem;
  if (problem && !problem.startsWith("Part of it") && !undo)
    throw new HoldfastError("invalid", `${source.path} cannot be slimmed. ${problem}`);
  const folders = new Set([real, ...found.filter(isSame).map(({ path }) => path)].map((path) => posix.dirname(path)));
  return {
    path: source.path,
    text,
    base: source.base ?? "",
    isImported: known !== undefined,
    isLinkedFromElsewhere: folders.size > 1,
  };
}

function defaultFile(workspace: TargetPorts, undo = false): string {
  const { files, sources } = workspace;
  const slimmed = undo
    ? sources
        .all()
        .map(({ path }) => path)
        .filter((path) => movedFrom(files, path).length > 0)
    : [];
  const [path] = [...slimmed, ...alwaysLoaded(workspace).filter((each) => !/\.local\.md$/i.test(each))];
  if (path === undefined)
    throw new HoldfastError("not-found", "No rule file here is loaded in every conversation. Name one.");
  return path;
}
