import { globAnchors, matchingAnchors } from "../anchors/match";
import { hasWildcard } from "../anchors/glob";
import type { WorkRecord } from "../fold/work-record";
import { briefingOf, renderPart } from "../work/briefing";
import type { Workspace } from "../workspace";
import type { Pack } from "./assemble";

/** A glob stands for this many of its files, and a long plan is cut to these lengths in turn until it fits. */
const FILES_FOR_A_GLOB = 10;
const LENGTHS = [Infinity, 4000, 2000, 1000, 500, 200, 80];

/** What a task says about the memories that it needs. */
export function needsOf({ files }: Workspace, task: WorkRecord): { files: string[]; question: string } {
  const places = task.files.flatMap((place) => {
    if (!hasWildcard(place) || files.kindOf(place)) return [place];
    const anchors = globAnchors([place]);
    const matching = files.list().filter((file) => matchingAnchors(anchors, file, files.ignoreCase).length > 0);
    return matching.length > 0 ? matching.slice(0, FILES_FOR_A_GLOB) : [place.replace(/^\.\//, "")];
  });
  return {
    files: places.map((place) => `${files.root}/${place}`),
    question: `${task.fields.name}\n${task.fields.description.slice(0, 500)}`,
  };
}

/** The parts of a task's briefing, in order, as far as they fit. */
export function fitBriefing(workspace: Workspace, task: WorkRecord, tokens: number, withDrafts = false) {
  const fitted: Pick<Pack, "markdown" | "included" | "omitted"> = { markdown: "", included: [], omitted: [] };
  let room = tokens;
  for (const part of briefingOf(workspace, task, withDrafts)) {
    // No part takes all that is left, unless it is small.
    const share = Math.max(Math.min(room, 150), room * 0.7);
    const length = LENGTHS.find((longest) => workspace.countTokens(renderPart(part, longest)) <= share);
    const text =
      length === undefined ? renderPart({ ...part, lines: part.lines.slice(0, 2) }, 80) : renderPart(part, length);
    const cost = workspace.countTokens(text);
    if (cost > room) {
      fitted.omitted.push({ id: part.id, reason: `${part.name} does not fit in the ${room} tokens left` });
      continue;
    }
    room -= cost;
    fitted.markdown += text;
    fitted.included.push({ id: part.id, reason: text === renderPart(part) ? part.name : `${part.name}, shortened` });
  }
  return fitted;
}
