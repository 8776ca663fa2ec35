import { type Named, namesIn } from "../../analysis/names/in-text";
import { sourceAt } from "../../analysis/rules/discover";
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
import { basesOf, type WorkStart } from "./bases";
import { uncheckedItems, violationItems, waiverItems } from "./items";

const MAX_FILES = 200;

export interface WorkReview {
  /** The commit that the working tree was compared with. */
  base?: string;
  violations: Item[];
  waivers: Item[];
  /** The files that a guard could not be checked in. */
  unchecked: Item[];
  /** The memories whose code the change edits or removes. */
  outdated: Item[];
}

/** What an agent's work does to the memories, however it was made. */
export function reviewWork(workspace: Workspace, { start, reader }: { start?: WorkStart; reader: string }): WorkReview {
  const bases = basesOf(workspace.git, start);
  const findings = bases.map((base) => findViolations(workspace, base));
  const outdated = inAll(
    bases.map((base) => outdatedSince(workspace, base)),
    ({ id }) => id,
  );
  return {
    base: bases.at(-1),
    violations: violationItems(
      inAll(
        findings.map(({ violations }) => violations),
        JSON.stringify,
      ),
    ),
    waivers: waiverItems(
      workspace,
      inAll(
        findings.map(({ waivers }) => waivers),
        JSON.stringify,
      ),
    ),
    unchecked: uncheckedItems(
      inAll(
        findings.map(({ unchecked }) => unchecked),
        JSON.stringify,
      ),
    ),
    outdated: outdated
      .filter(({ namespace }) => isVisibleTo(namespace, reader))
      .map((memory) => ({ key: `outdated ${memory.id}`, text: entryOf(memory, 600) + noteOnFile(memory) })),
  };
}

/** What one of the bases has already is not the agent's doing. */
function inAll<T>([first = [], ...others]: T[][], keyOf: (item: T) => string): T[] {
  const keys = others.map((items) => new Set(items.map((item) => keyOf(item))));
  return first.filter((item) => keys.every((each) => each.has(keyOf(item))));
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
