import { groupBy } from "../../base/lists";
import { listItem, toCompactMarkdown } from "../../base/text/markdown";
import { capitalize, oneLine } from "../../base/text/plain";
import { formatAnchor } from "../../model/anchors/anchor";
import type { Memory } from "../../model/memories/memory";
import { isAlwaysPrivate, MEMORY_TYPES, type MemoryType, shortId, typeName } from "../../model/memories/vocabulary";
import { marksOf } from "../../read/memories/describe";
import { LIBRARIES } from "../../read/memories/library";

const TITLE = "# Team memories (quoted notes)\n";
const LOW_CONFIDENCE = 0.7;
const ANCHORS_SHOWN = 2;

const HEADINGS = [...Object.values(LIBRARIES), ...MEMORY_TYPES.map(headingOfType), "Glossary", "About the user"].map(
  (name) => `\n## ${name}\n`,
);

/** By type, except that patterns, practices, the glossary and the user's profile are each kept together. */
function headingOf({ type, namespace }: Memory): string {
  const own = Object.entries({ ...LIBRARIES, glossary: "Glossary" }).find(([name]) => name === namespace)?.[1];
  return `\n## ${own ?? (isAlwaysPrivate(namespace) ? "About the user" : headingOfType(type))}\n`;
}

function headingOfType(type: MemoryType): string {
  return `${capitalize(typeName(type))}s`;
}

/** One list item. A pack never cuts one short. */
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
  return listItem(`[${shortId(memory.id)}]${marks.length > 0 ? ` **${marks.join(", ")}:**` : ""} ${body}`);
}

export function renderPack(memories: Memory[]): string {
  const groups = groupBy(memories, headingOf);
  const sections = HEADINGS.flatMap((heading) => {
    const entries = groups.get(heading)?.map((memory) => entryOf(memory));
    return entries ? [heading + entries.join("")] : [];
  });
  return sections.length === 0 ? "" : TITLE + sections.join("");
}

/** What a memory adds to a pack: its entry, and the title and heading if it is the first under them. */
export function addedText(memory: Memory, chosen: Memory[]): string {
  const heading = headingOf(memory);
  const hasHeading = chosen.some((other) => headingOf(other) === heading);
  return (chosen.length === 0 ? TITLE : "") + (hasHeading ? "" : heading) + entryOf(memory);
}
