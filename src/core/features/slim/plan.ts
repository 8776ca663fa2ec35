import { movedText, requireMoved, withMovedSections } from "../../analysis/rules/moved";
import { MOVED_ENDING, MOVED_FOLDER } from "../../analysis/rules/moved-path";
import { pointerTo } from "../../analysis/rules/pointers";
import { HoldfastError } from "../../base/errors";
import { groupBy } from "../../base/lists";
import { lineEndOf, linesOf, withoutLineEnd } from "../../base/text/lines";
import { hashContent } from "../../model/memories/fields";
import type { FileChange } from "../../ports/transfer";
import type { Ports } from "../../ports/workspace";
import { parseAnchor, splitAnchorLists } from "../../read/anchors/parse";
import { hasFilesIn } from "../../read/sources/moved";
import { ruleFileOf } from "../../read/sources/rule-file";
import { proposeSections, type Section } from "./sections";
import { type Target, targetOf } from "./target";

const LONGEST_NAME = 40;

export type SlimPorts = Ports<"countTokens" | "files" | "git" | "memories" | "names" | "records" | "sources">;

export interface SlimRequest {
  /** By default, the largest that agents load in every conversation. */
  file?: string;
  from?: string;
  undo?: boolean;
  /** A person's choices. A section is named by its number in the plan or by its title. */
  choices?: { section: string; moves: boolean; scope?: string[] }[];
  /** The `version` of the plan that was shown. */
  version?: string;
}

export interface PlannedSection extends Pick<Section, "title" | "moves" | "scope" | "reason" | "isFixed"> {
  number: number;
  line: number;
  tokens: number;
  /** Where it goes, if it moves. */
  path?: string;
}

export interface SlimPlan extends Pick<Target, "isImported"> {
  file: string;
  sections: PlannedSection[];
  /** The rule file's comes first. None if there is nothing to do. */
  changes: FileChange[];
  tokensBefore: number;
  tokensAfter: number;
  /** Differs when the rule file or a moved section does. */
  version: string;
}

/** What slimming a rule file, or undoing that, would change. Nothing is written. */
export function planSlim(workspace: SlimPorts, request: SlimRequest): SlimPlan {
  const { files, countTokens } = workspace;
  const target = targetOf(workspace, request);
  const { path, text, isImported } = target;
  const whole = withMovedSections(path, text, (each) => files.read(each));
  requireMoved(path, whole.missing);
  const { sections, after, others } = request.undo
    ? {
        sections: [],
        after: whole.text,
        others: whole.included.map((each) => ({ path: each, before: files.read(each) })),
      }
    : planMoves(workspace, target, request, whole.included);
  return {
    ...{ file: path, isImported, sections, tokensBefore: countTokens(text), tokensAfter: countTokens(after) },
    changes: after === text ? [] : [{ path, before: text, after }, ...others],
    version: hashContent(text + whole.text).slice(0, 16),
  };
}

function planMoves(
  workspace: SlimPorts,
  { path, text, base, isLinkedFromElsewhere }: Target,
  request: SlimRequest,
  included: string[],
) {
  const { files, countTokens } = workspace;
  const [lines, lineEnd] = [linesOf(text), lineEndOf(text)];
  const taken = new Set(included);
  const others: FileChange[] = [];
  const slimmed = [...lines];

  const proposed = proposeSections(workspace, path, text, criticalLines(workspace, path));
  const sections = withChoices(workspace, proposed, request).map((section, place, all): PlannedSection => {
    const { start, end, title, scope, headings, itemMarker, moves, reason, isFixed } = section;
    const own = lines.slice(start, end).join("");
    const inside = all.filter((other) => other !== section && other.start >= start && other.end <= end);
    const rest = lines
      .slice(start, end)
      .filter((_, offset) => !inside.some((other) => start + offset >= other.start && start + offset < other.end));
    const planned = {
      number: place + 1,
      title,
      line: start + 1,
      tokens: countTokens(rest.join("")),
      moves,
      scope,
      reason,
      isFixed,
    };
    if (!moves) return planned;

    const body = withoutLineEnd(own);
    const textAt = (file: string) => movedText(file, { origin: path, scope, headings, body }, lineEnd);
    // A file that an interrupted run left is used again.
    const isFree = (file: string) => !taken.has(file) && (!files.kindOf(file) || files.read(file) === textAt(file));
    const file = freeName(base + MOVED_FOLDER, title, isFree);
    const pointer =
      pointerTo(isLinkedFromElsewhere ? undefined : path, file, scope, itemMarker) + own.slice(body.length);
    const back = withMovedSections(path, lineEnd + pointer, () => textAt(file)).text;
    if (back !== lineEnd + own)
      return { ...planned, moves: false, isFixed: true, reason: "it could not be put back exactly" };
    taken.add(file);
    others.push({ path: file, before: files.read(file), after: textAt(file) });
    slimmed.fill("", start, end)[start] = pointer;
    return { ...planned, path: file };
  });
  const after = slimmed.join("");
  const wholeOf = (each: string) =>
    withMovedSections(path, each, (file) => others.find((other) => other.path === file)?.after ?? files.read(file))
      .text;
  if (wholeOf(after) !== wholeOf(text))
    throw new HoldfastError(
      "invalid",
      `${path} could not be put back exactly, so it is left as it is. It may have a block of code that is never closed.`,
    );
  return { sections, after, others };
}

function criticalLines(workspace: SlimPorts, path: string): number[] {
  return workspace.memories.list({ priority: "critical" }).memories.flatMap((memory) => {
    const { path: file, line } = ruleFileOf(workspace, memory) ?? {};
    return file === path && line !== undefined ? line - 1 : [];
  });
}

function withChoices({ files }: SlimPorts, sections: Section[], { choices = [], from }: SlimRequest): Section[] {
  const plain = (title: string) => title.replace(/[`*]/g, "").trim().toLowerCase();
  const byTitle = groupBy(sections, ({ title }) => plain(title));
  const chosen = new Map<Section, Section>();
  for (const { section: name, moves, scope: given } of choices) {
    const [section, other] = /^\d+$/.test(name) ? [sections[Number(name) - 1]] : (byTitle.get(plain(name)) ?? []);
    const refusal = (cause: string) => new HoldfastError("invalid", `The section "${name}" ${cause}.`);
    if (!section) throw refusal("is not in the plan");
    if (other) throw refusal("is in the plan twice. Name it by its number");
    if (moves && section.isFixed) throw refusal(`cannot move: ${section.reason}`);
    const anchors = splitAnchorLists(files, given ?? [], from).map((each) => parseAnchor(files, each, from));
    const scope = anchors.length > 0 ? [...new Set(anchors.map(({ path }) => path))] : section.scope;
    if (moves && scope.length === 0) throw refusal("needs a scope: the folders, files or globs to which it applies");
    if (moves && !hasFilesIn(files, scope)) throw refusal(`cannot move: no file is in ${scope.join(", ")}`);
    const isSame = moves === section.moves && scope.join() === section.scope.join();
    chosen.set(section, isSame ? section : { ...section, moves, scope, reason: "you chose that" });
  }
  return sections.map((section) => chosen.get(section) ?? section);
}

function freeName(folder: string, title: string, isFree: (path: string) => boolean): string {
  const words = (title.split(" › ").at(-1) ?? "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["rules"];
  const name = Array.from(words.join("-")).slice(0, LONGEST_NAME).join("").replace(/-$/, "");
  for (let number = 1; ; number++) {
    const path = `${folder}${name}${number > 1 ? `-${number}` : ""}${MOVED_ENDING}`;
    if (isFree(path)) return path;
  }
}
