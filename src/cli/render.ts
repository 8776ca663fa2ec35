import { formatAnchor } from "../core/anchors/anchor";
import type { Related, Relations } from "../core/conflicts/detect";
import { describeSource, marksOf } from "../core/memories/describe";
import type { ChainMember, Explanation } from "../core/memories/explain";
import type { Difference, HistoryItem } from "../core/memories/history";
import type { Memory } from "../core/memories/memory";
import { shortId, typeName } from "../core/memories/vocabulary";
import type { Module } from "../core/modules/modules";
import { age, count, localTime, oneLine, showValue } from "../core/text/plain";

/** A heading line and an indented body, so that no content can pass for another memory's heading. */
export function renderMemory(memory: Memory, note = placeOf(memory)): string {
  const marks = marksOf(memory);
  const heading = `${shortId(memory.id)}  ${typeName(memory.type)}${marks.length > 0 ? `  [${marks.join(", ")}]` : ""}`;
  const tags = memory.tags.map((tag) => `#${tag}`);
  const body = [memory.title, memory.content, `→ ${[note, ...tags].join("  ")}`].filter(Boolean).join("\n");
  return `${heading}\n${indent(body)}`;
}

/** A memory that was just written, and what it may contradict or repeat. */
export function renderWritten(verb: string, { memory, conflicts, similar }: { memory: Memory } & Relations): string {
  const related = (relation: string) => (other: Related) =>
    `${relation} ${shortId(other.id)}  ${oneLine(other.content, 100)}\n  ${oneLine(other.reason)}`;
  const next =
    memory.conflictsWith.length > 0 ? ['Both apply until you decide: "holdfast review" gives the choices.'] : [];
  return [
    `${verb} ${renderMemory(memory)}`,
    ...conflicts.map(related("May conflict with")),
    ...similar.map(related("May repeat")),
    ...next,
  ].join("\n\n");
}

export function renderMemories(memories: Memory[], verb: string): string {
  return memories.map((memory) => `${verb} ${shortId(memory.id)}  ${oneLine(memory.content, 80)}`.trimEnd()).join("\n");
}

export function renderExplanation({ memory, history, chain, modules }: Explanation): string {
  const { provenance, ttl } = memory;
  const facts = [
    `Written by ${oneLine(provenance.author ?? "someone")} ${age(memory.createdAt)}, ${oneLine(describeSource(provenance))}`,
    `Status ${memory.status}, confidence ${memory.confidence}, namespace ${memory.namespace}`,
    ...memory.conflictsWith.map(({ id, reason }) => `May conflict with ${shortId(id)}: ${oneLine(reason)}`),
    memory.lastVerified && `Last verified ${age(memory.lastVerified)}`,
    ttl?.maxAgeDays && `Expires ${count(ttl.maxAgeDays, "day")} after it was written or last verified`,
    ttl?.maxIdleDays && `Expires after ${count(ttl.maxIdleDays, "day")} unchanged and unseen`,
    modules.length > 0 && `Pinned to ${modules.join(", ")}`,
    ...Object.entries(memory.metadata).map(([key, value]) => `${key} = ${oneLine(String(value))}`),
  ];
  const member = ({ id, content, current }: ChainMember) =>
    `${shortId(id)}  ${content === null ? "(no longer in the store)" : oneLine(content, 70)}${current ? "  [current]" : ""}`;
  const links = chain.map(
    ({ old, by, author, time, reason }) =>
      `${member(old)}\n→ ${member(by)}\n  ${oneLine(author)}, ${localTime(time)}${reason ? `: ${oneLine(reason)}` : ""}`,
  );
  return [
    renderMemory(memory),
    ...memory.anchors.flatMap((anchor) =>
      anchor.diff ? [`${formatAnchor(anchor)}, then and now\n${indent(anchor.diff)}`] : [],
    ),
    facts.filter(Boolean).join("\n"),
    ...(links.length > 0 ? [`Supersessions\n${indent(links.join("\n"))}`] : []),
    `History\n${indent(history.map(renderHistoryItem).join("\n"))}`,
  ].join("\n\n");
}

export function renderModule({ id, name, description, priority, selectors, pins }: Module): string {
  const lines = [
    description,
    selectors.file_patterns && `files: ${selectors.file_patterns.join(", ")}`,
    selectors.workflow_stages && `stages: ${selectors.workflow_stages.join(", ")}`,
    selectors.memory_types && `types: ${selectors.memory_types.join(", ")}`,
    selectors.min_confidence !== undefined && `confidence: at least ${selectors.min_confidence}`,
    `pinned: ${pins.map(shortId).join(", ") || "nothing"}`,
  ];
  return `${shortId(id)}  ${name}  (priority ${priority})\n${indent(lines.filter(Boolean).join("\n"))}`;
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

export function placeOf(memory: Memory): string {
  return (
    memory.anchors
      .map((anchor) => `${formatAnchor(anchor)}${anchor.state && anchor.state !== "fresh" ? ` (${anchor.state})` : ""}`)
      .join(", ") || "project-wide"
  );
}

function renderHistoryItem(item: HistoryItem): string {
  const action = `${item.action}${item.by ? ` by ${shortId(item.by)}` : ""}${item.private ? " (private)" : ""}`;
  const details = [
    ...(item.reason ? [`reason: ${oneLine(item.reason)}`] : []),
    ...item.differences.flatMap(renderDifference),
  ];
  return [`${localTime(item.time)}  ${oneLine(item.author ?? "someone")}  ${action}`, ...details.map(indent)].join(
    "\n",
  );
}

function renderDifference({ field, before, after }: Difference): string[] {
  const side = (sign: string, value: unknown) =>
    value === undefined || value === null ? [] : [`${sign} ${field}: ${oneLine(showValue(value))}`];
  return [...side("-", before), ...side("+", after)];
}
