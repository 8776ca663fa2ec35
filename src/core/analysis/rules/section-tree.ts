import { linesOf } from "../../base/text/lines";
import { markdownIt } from "../../base/text/parsers";
import { splitFrontMatter } from "./front-matter";

/** Lines are counted from 0, and `end` is the first that is not part of it. Neither end is a blank line. */
export interface Span {
  start: number;
  end: number;
}

/** A heading, with its subsections and its own text up to a horizontal rule. The top of a file has the level 0. */
export interface SectionNode {
  level: number;
  title: string;
  /** As a line of Markdown. */
  heading: string;
  own: Span;
  all: Span;
  /** The paragraphs, code, tables and outermost list items of its own text. */
  blocks: TextBlock[];
  children: SectionNode[];
}

export interface TextBlock extends Span {
  kind: "code" | "item" | "text";
  language?: string;
  /** The items of its own lists. */
  items: TextBlock[];
}

/** A rule file by its headings. Unlike `parseBlocks`, it keeps every line where it is. */
export function sectionTree(text: string): SectionNode {
  const lines = linesOf(text);
  const trimmed = (from: number, to: number): Span => {
    let [start, end] = [from, Math.min(to, lines.length)];
    while (start < end && lines[start]?.trim() === "") start++;
    while (end > start && lines[end - 1]?.trim() === "") end--;
    return { start, end };
  };
  const nodeAt = (level: number, title: string, heading: string, start: number): SectionNode => {
    const [own, all] = [trimmed(start, Infinity), trimmed(start, Infinity)];
    return { level, title, heading, own, all, blocks: [], children: [] };
  };
  const close = (nodes: SectionNode[], end: number) => {
    for (const node of nodes) node.all = trimmed(Math.min(node.all.start, end), end);
  };
  const top = nodeAt(0, "", "", 0);
  const open = [top];
  const openItems: TextBlock[] = [];
  const cut = new Set<SectionNode>();
  const tokens = new (markdownIt())({ html: true }).parse(splitFrontMatter(text).body, {});

  for (const [index, { type, map, level: depth, tag, markup, info }] of tokens.entries()) {
    const current = open.at(-1) ?? top;
    if (type === "list_item_close") openItems.pop();
    if (!map) continue;
    if (type === "heading_open" && depth === 0) {
      const [level, title] = [Number(tag.slice(1)), tokens[index + 1]?.content.replaceAll("\n", " ") ?? ""];
      const heading = markup.startsWith("#") ? (lines[map[0]]?.trim() ?? "") : `${"#".repeat(level)} ${title}`;
      current.own = trimmed(Math.min(current.own.start, map[0]), Math.min(current.own.end, map[0]));
      close(
        open.splice(open.findLastIndex((node) => node.level < level) + 1),
        cut.has(current) ? current.own.end : map[0],
      );
      const node = nodeAt(level, title, heading, map[1]);
      open.at(-1)?.children.push(node);
      open.push(node);
    } else if (cut.has(current)) continue;
    else if (type === "hr" && depth === 0) {
      cut.add(current);
      current.own = trimmed(Math.min(current.own.start, map[0]), map[0]);
    } else if (type === "list_item_open") {
      const item: TextBlock = { kind: "item", ...trimmed(...map), items: [] };
      (openItems.at(-1)?.items ?? current.blocks).push(item);
      openItems.push(item);
    } else if (depth === 0 && !type.endsWith("list_open")) {
      const kind = type === "fence" || type === "code_block" ? "code" : "text";
      current.blocks.push({ kind, ...trimmed(...map), language: info.trim().split(/\s/)[0], items: [] });
    }
  }
  close(open, open.at(-1)?.own.end ?? 0);
  return top;
}
