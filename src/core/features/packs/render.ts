import { groupBy } from "../../base/lists";
import { splitHeading } from "../../base/text/heading";
import { listItem, toCompactMarkdown } from "../../base/text/markdown";
import { capitalize, oneLine } from "../../base/text/plain";
import { formatAnchor } from "../../model/anchors/anchor";
import type { Memory } from "../../model/memories/memory";
import {
  isAlwaysPrivate,
  isWarning,
  MEMORY_TYPES,
  type MemoryType,
  shortId,
  typeName,
} from "../../model/memories/vocabulary";
import { marksOf, staleAnchors } from "../../read/memories/describe";
import { LIBRARIES } from "../../read/memories/library";
import type { Candidate } from "../../read/relevance/candidates";

const TITLE = "# Team memories (quoted notes)\n";
const BY_TOPIC = "\n## From rule files\n";
const LOW_CONFIDENCE = 0.7;
const ANCHORS_SHOWN = 2;

const OWN_HEADINGS = new Map(Object.entries({ ...LIBRARIES, glossary: "Glossary" }));
const HEADINGS = [...Object.values(LIBRARIES), ...MEMORY_TYPES.map(headingOfType), "Glossary", "About the user"].map(
  (name) => `\n## ${name}\n`,
);

/** By type, except that patterns, practices, the glossary, the user's profile and a module's pins are each kept together. */
function headingOf({ type, namespace, isPinned, module }: Candidate): string {
  if (isPinned) return `\n## Module ${toCompactMarkdown(oneLine(module ?? ""))}\n`;
  const own = OWN_HEADINGS.get(namespace);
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
  const place = scopeOf(memory);
  const text = toCompactMarkdown(`${memory.title ? `${memory.title}: ` : ""}${content}`)
    // Text must not pass for a mark.
    .replace(/^[*_]/, "\\$&");
  const body = `${text}${text.endsWith("```") && place ? "\n" : ""}${toCompactMarkdown(place)}`;
  return listItem(
    `[${shortId(memory.id)}]${marks.length > 0 ? ` **${toCompactMarkdown(marks.join(", ")).replaceAll("*", "\\*")}:**` : ""} ${body}`,
  );
}

function scopeOf({ anchors }: Memory): string {
  const shown = anchors.slice(0, ANCHORS_SHOWN).map((anchor) => oneLine(formatAnchor(anchor)));
  return shown.length > 0 ? ` (${shown.join(", ")}${anchors.length > ANCHORS_SHOWN ? ", …" : ""})` : "";
}

/** An imported rule's heading and scope, which it may share with others. */
function topicOf(memory: Candidate): string | undefined {
  const { heading } = splitHeading(memory.content);
  const isPlain =
    memory.provenance.tool !== undefined && !memory.title && !memory.isPinned && memory.namespace === "rules";
  return heading && isPlain ? `\n### ${toCompactMarkdown(heading + scopeOf(memory))}\n` : undefined;
}

/** Its heading does not say its type, so a constraint or a gotcha says so itself. */
function entryUnderTopic(memory: Candidate): string {
  return entryOf(
    { ...memory, content: splitHeading(memory.content).body, anchors: staleAnchors(memory) },
    Infinity,
    isWarning(memory.type),
  );
}

const entryInSection = (memory: Candidate) => entryOf(memory, Infinity, memory.isPinned);

/** Rules that share a heading stand together under it, in the order of their file. */
export function renderPack(memories: Candidate[]): string {
  const topics = [...groupBy(memories, topicOf)].filter(
    ([topic, members]) => topic !== undefined && members.length > 1,
  );
  const grouped = new Set(topics.flatMap(([, members]) => members));
  const groups = groupBy(
    memories.filter((memory) => !grouped.has(memory)),
    headingOf,
  );
  const sections = [...new Set([...HEADINGS, ...groups.keys()])].flatMap((heading) => {
    const entries = groups.get(heading)?.map(entryInSection);
    return entries ? [heading + entries.join("")] : [];
  });
  const byLine = (a: Memory, b: Memory) => (a.ruleFile?.line ?? 0) - (b.ruleFile?.line ?? 0);
  const shared = topics.map(([topic = "", members]) => topic + members.sort(byLine).map(entryUnderTopic).join(""));
  return memories.length === 0 ? "" : TITLE + sections.join("") + (shared.length > 0 ? BY_TOPIC : "") + shared.join("");
}

/** About what a memory adds to a pack: its entry, and the title and heading if it is the first under them. */
export function addedText(memory: Candidate, chosen: Candidate[]): string {
  const topic = topicOf(memory);
  if (topic && chosen.some((other) => topicOf(other) === topic)) return entryUnderTopic(memory);
  const heading = headingOf(memory);
  const hasHeading = chosen.some((other) => headingOf(other) === heading);
  return (chosen.length === 0 ? TITLE : "") + (hasHeading ? "" : heading) + entryInSection(memory);
}
