import { type Named, namesIn } from "../../analysis/names/in-text";
import { sourceAt } from "../../analysis/rules/discover";
import { attempt } from "../../base/errors";
import { toCompactMarkdown } from "../../base/text/markdown";
import { oneLine } from "../../base/text/plain";
import type { Anchor } from "../../model/anchors/anchor";
import type { Item } from "../../model/hook-events";
import type { Memory } from "../../model/memories/memory";
import { isVisibleTo } from "../../model/memories/vocabulary";
import type { Workspace } from "../../ports/workspace";
import { applicableToAny } from "../../read/applicable/applicable";
import { findViolations } from "../../read/guards/violations";
import { pathAndLine, staleAnchors } from "../../read/memories/describe";
import { presentFollowed } from "../../read/memories/present";
import { findLostMentions } from "../../read/mentions/lost";
import { codeWordsOf, Diff } from "../../read/relevance/diff";
import { entryOf } from "../packs/render";
import { violationItems, waiverItems } from "./items";

const MAX_FILES = 200;

export interface WorkReview {
  /** The commit that the working tree was compared with. */
  base?: string;
  violations: Item[];
  waivers: Item[];
  /** The memories whose code the change edits or removes. */
  outdated: Item[];
}

/** What an agent's work does to the memories, however it was made. `since` is the commit at which it began. */
export function reviewWork(workspace: Workspace, { since, reader }: { since?: string; reader: string }): WorkReview {
  const { git } = workspace;
  const fork = since === undefined ? undefined : attempt(() => git.baseOf(since));
  const base = typeof fork === "string" ? fork : git.firstParents(1)[0];
  if (base === undefined) return { violations: [], waivers: [], outdated: [] };
  const { violations, waivers } = findViolations(workspace, base);
  return {
    base,
    violations: violationItems(violations),
    waivers: waiverItems(workspace, waivers),
    outdated: outdatedSince(workspace, base)
      .filter(({ namespace }) => isVisibleTo(namespace, reader))
      .map((memory) => ({ key: `outdated ${memory.id}`, text: entryOf(memory, 600) + noteOnFile(memory) })),
  };
}

/** Only what is certain counts, since it sends the agent back: an anchor that the diff touches, or a name that it removes. */
function outdatedSince(workspace: Workspace, base: string): Memory[] {
  const diff = new Diff(workspace.git.diffFrom(base).patches.filter(({ path }) => !sourceAt(path)));
  const paths = [...new Set([...diff.lines.keys(), ...diff.formerPaths])].slice(0, MAX_FILES);
  if (paths.length === 0) return [];
  const isRemoved = ({ name, kind }: Pick<Named, "name" | "kind">) =>
    kind === "path"
      ? [...diff.formerPaths].some((path) => `/${path}`.endsWith(`/${name}`))
      : codeWordsOf(name).some((word) => diff.removed.has(word));
  const isEdited = ({ state, path, startLine = 0, endLine = 0, symbol }: Anchor) =>
    state === "changed"
      ? !!diff.lines.get(path)?.some((line) => line >= startLine && line <= endLine + 1)
      : diff.formerPaths.has(path) ||
        (symbol === undefined ? diff.lines.has(path) : isRemoved({ name: symbol, kind: "symbol" }));

  const applying = applicableToAny(
    workspace,
    paths.map((path) => ({ file: `./${path}` })),
  ).map(({ memory }) => memory);
  const naming = workspace.memories.getAll(
    applying.filter(({ content }) => namesIn(content).some(isRemoved)).map(({ id }) => id),
  );
  const lost = findLostMentions(workspace, naming, base)
    .filter(isRemoved)
    .map(({ memory }) => memory.id);
  const edited = applying.filter((memory) => staleAnchors(memory).some(isEdited)).map(({ id }) => id);
  const corrected = new Set(workspace.proposals.waiting().flatMap(({ request }) => request.targets ?? []));
  return workspace.memories
    .getAll([...new Set([...edited, ...lost])].filter((id) => !corrected.has(id)))
    .map((memory) => presentFollowed(workspace, memory));
}

function noteOnFile({ ruleFile }: Memory): string {
  return ruleFile?.followed
    ? `  ${toCompactMarkdown(oneLine(`It is written in ${pathAndLine(ruleFile)}: correct it there.`))}\n`
    : "";
}
