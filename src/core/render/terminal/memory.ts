import { oneLine } from "../../base/text/plain";
import { formatAnchor } from "../../model/anchors/anchor";
import type { Memory } from "../../model/memories/memory";
import { shortId, typeName } from "../../model/memories/vocabulary";
import { describeGuard, describeMatches } from "../../read/guards/describe";
import type { GuardMatches } from "../../read/guards/preview";
import { marksOf, pathAndLine } from "../../read/memories/describe";

/** A heading line and an indented body, so that no content can pass for another memory's heading. */
export function renderMemory(memory: Memory, note = placeOf(memory)): string {
  const marks = marksOf(memory);
  const heading = `${shortId(memory.id)}  ${typeName(memory.type)}${marks.length > 0 ? `  [${marks.join(", ")}]` : ""}`;
  const tags = memory.tags.map((tag) => `#${tag}`);
  const body = [
    memory.title,
    memory.content,
    `→ ${[note, ...tags].join("  ")}`,
    ...memory.guards.map((guard) => `→ ${describeGuard(guard)}`),
  ]
    .filter(Boolean)
    .join("\n");
  return `${heading}\n${indent(body)}`;
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

export function placeOf(memory: Memory): string {
  return (
    memory.anchors
      .map((anchor) => `${formatAnchor(anchor)}${anchor.state && anchor.state !== "fresh" ? ` (${anchor.state})` : ""}`)
      .join(", ") || (memory.project ? `for project ${shortId(memory.project)}` : "project-wide")
  );
}

export function renderMatches(matches: GuardMatches): string {
  const { places, total, waivers } = matches;
  const lines = [
    ...places.map((place) => oneLine(`${pathAndLine(place)}  ${place.code}`, 160)),
    ...(total > places.length ? [`… and ${total - places.length} more. "holdfast check" lists them.`] : []),
    ...waivers.map((waiver) => oneLine(`${pathAndLine(waiver)}  waived: ${waiver.reason}`, 200)),
  ];
  return [`Guard: ${describeMatches(matches)}.`, ...lines.map(indent)].join("\n");
}
