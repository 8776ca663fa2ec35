import type { Anchor } from "../../model/anchors/anchor";
import { hasWildcard, rootFolderOf } from "../../model/anchors/glob";
import { globAnchors, matchingAnchors } from "../../model/anchors/match";
import { foldCase } from "../../model/anchors/path";
import type { WorkRecord } from "../../model/fold/work-record";
import type { Ports } from "../../ports/workspace";
import { briefingOf, renderPart } from "../work/briefing";
import type { Pack } from "./pack";

/** A folder or a glob stands for this many of its files, besides those that memories are anchored to. */
const SAMPLED_FILES = 10;
const ANCHORED_PLACES = 100;
/** A long text is cut to these lengths in turn until it fits. */
const LENGTHS = [Infinity, 4000, 2000, 1000, 500, 200, 80];

/** What a task says about the memories that it needs. */
export function needsOf(
  workspace: Ports<"anchors" | "files">,
  task: WorkRecord,
): { files: string[]; question: string } {
  const exclusions = task.files.filter((place) => place.startsWith("!"));
  const isWide = (place: string) => place.endsWith("/") || (hasWildcard(place) && !workspace.files.kindOf(place));
  const named = task.files.filter((place) => !exclusions.includes(place));
  const coveredBy = (...places: string[]) => {
    const anchors = [
      ...places.map((path): Anchor => ({ kind: path.endsWith("/") ? "folder" : "glob", path })),
      ...globAnchors(exclusions),
    ];
    return (path: string) => matchingAnchors(anchors, path.replace(/\/$/, "/*"), workspace.files.ignoreCase).length > 0;
  };
  const wide = named.filter(isWide);
  const sampled = wide.flatMap((place) => {
    const matching = workspace.files.list().filter(coveredBy(place)).slice(0, SAMPLED_FILES);
    return matching.length > 0 ? matching : [place];
  });
  const anchored = [...new Set(wide.map(rootFolderOf))]
    .flatMap((folder) => workspace.anchors.under(foldCase(folder)))
    .map(({ path }) => path)
    .filter((path) => !path.startsWith("!"));
  const places = new Set([
    ...named.filter((place) => !isWide(place)),
    ...[...new Set(anchored)]
      .filter(coveredBy(...wide))
      .sort()
      .slice(0, ANCHORED_PLACES),
    ...sampled,
  ]);
  return {
    files: [...places].map((place) => `${workspace.files.root}/${place.replace(/^\.\//, "").replace(/\/$/, "/*")}`),
    question: `${task.fields.name}\n${task.fields.description.slice(0, 500)}`,
  };
}

/** The parts of a task's briefing, in order, as far as they fit. */
export function fitBriefing(
  workspace: Ports<"countTokens" | "currentTask" | "memories" | "work" | "workflowFiles">,
  task: WorkRecord,
  tokens: number,
  withDrafts = false,
) {
  const fitted: Pick<Pack, "markdown" | "included" | "omitted"> = { markdown: "", included: [], omitted: [] };
  let room = tokens;
  for (const part of briefingOf(workspace, task, withDrafts)) {
    // No part takes all that is left, unless it is small.
    const share = Math.max(Math.min(room, 150), room * 0.7);
    const length = LENGTHS.find((longest) => workspace.countTokens(renderPart(part, longest)) <= share);
    const text =
      length === undefined ? renderPart({ ...part, lines: part.lines.slice(0, 2) }, 80) : renderPart(part, length);
    const cost = workspace.countTokens(text);
    // The rest means nothing without the task itself.
    if (cost > room || (fitted.markdown === "" && fitted.omitted.length > 0)) {
      fitted.omitted.push({ id: part.id, reason: `${part.name} does not fit in the ${room} tokens left` });
      continue;
    }
    room -= cost;
    fitted.markdown += text;
    fitted.included.push({ id: part.id, reason: text === renderPart(part) ? part.name : `${part.name}, shortened` });
  }
  return fitted;
}
