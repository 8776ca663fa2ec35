import { formatAnchor } from "../anchors/anchor";
import { marksOf } from "../memories/describe";
import type { Memory } from "../memories/memory";
import { MEMORY_TYPES, shortId, typeName, type MemoryType } from "../memories/vocabulary";
import { toCompactMarkdown } from "../text/markdown";
import { capitalize, oneLine } from "../text/plain";

export const TITLE = "# Team memories (quoted notes)\n";
const LOW_CONFIDENCE = 0.7;
const ANCHORS_SHOWN = 2;

export function headingOf(type: MemoryType): string {
  return `\n## ${capitalize(typeName(type))}s\n`;
}

/** One list item. Every further line is indented, so no text can leave its item. A pack never cuts one short. */
export function entryOf(memory: Memory, maxLength = Infinity, withType = false): string {
  const content = memory.content.length > maxLength ? oneLine(memory.content, maxLength) : memory.content;
  const marks = [
    ...(withType ? [typeName(memory.type)] : []),
    ...marksOf(memory),
    ...(memory.confidence < LOW_CONFIDENCE ? ["low confidence"] : []),
  ];
  const anchors = memory.anchors.slice(0, ANCHORS_SHOWN).map((anchor) => oneLine(formatAnchor(anchor)));
  const place =
    anchors.length > 0 ? ` (${anchors.join(", ")}${memory.anchors.length > ANCHORS_SHOWN ? ", …" : ""})` : "";
  const text = toCompactMarkdown(`${memory.title ? `${memory.title}: ` : ""}${content}`)
    // Text must not pass for a mark.
    .replace(/^[*_]/, "\\$&");
  const body = `${text}${text.endsWith("```") && place ? "\n" : ""}${toCompactMarkdown(place)}`;
  return `- [${shortId(memory.id)}]${marks.length > 0 ? ` **${marks.join(", ")}:**` : ""} ${body.replace(/\n(?=.)/g, "\n  ")}\n`;
}

export function renderPack(memories: Memory[]): string {
  const groups = MEMORY_TYPES.map((type) => ({ type, members: memories.filter((memory) => memory.type === type) }));
  const sections = groups
    .filter(({ members }) => members.length > 0)
    .map(({ type, members }) => headingOf(type) + members.map((memory) => entryOf(memory)).join(""));
  return sections.length === 0 ? "" : TITLE + sections.join("");
}
