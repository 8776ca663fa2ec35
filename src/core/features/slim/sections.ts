import { shareDefinitions } from "../../analysis/rules/links";
import { pointersIn, pointerTo } from "../../analysis/rules/pointers";
import { withoutCode } from "../../analysis/rules/outside-code";
import { type SectionNode, sectionTree, type Span, type TextBlock } from "../../analysis/rules/section-tree";
import { sum } from "../../base/lists";
import { linesOf, withoutLineEnd } from "../../base/text/lines";
import type { Ports } from "../../ports/workspace";
import { LONGEST_WHOLE_SECTION } from "../briefing/choose";
import { ScopeFinder, type Verdict } from "./scope";
import { isEnglish, reasonInWords } from "./wording";

/** A list item of this length that starts with a place in the code counts as a section. */
const SHORTEST_ITEM = 400;
/** An item that is indented further would be a block of code in a file of its own. */
const ITEM_START = /^( {0,3}(?:[-*+]|\d+[.)]) +)(\W{0,3}`[^`\n]+`(?:\W{0,2}(?:,| and| \/|,? or) \W{0,2}`[^`\n]+`)*)/;
const SHELL = /^(sh|bash|shell|zsh|console|powershell)$/;
/** A row or an item that is about one command. */
const COMMAND_LINE =
  /^\W*(?:[\w ]{1,30}[:|]\W*)?`(?:npm|npx|pnpm|yarn|bun|make|just|cargo|go|uv|pytest|mvn|\.\/\w+)[ `].*/gm;
const [OPENING_TAG, CLOSING_TAG] = [/<(details|div)\b/gi, /<\/(details|div)>/gi];
const [FIRST_MARKER, LAST_MARKER] = [
  /<!--[^>]{0,80}\b(begin|start)\b[^>]{0,80}>/gi,
  /<!--[^>]{0,80}\bend\b[^>]{0,80}>/gi,
];

/** Some lines of a rule file that move or stay together. */
export interface Section extends Span, Verdict {
  title: string;
  /** The heading lines that it stands under. */
  headings: string[];
  /** For a list item: its indentation and its bullet. */
  itemMarker?: string;
  moves: boolean;
  /** It cannot be moved, even if a person asks. */
  isFixed?: boolean;
}

/** A rule file's sections, in order, each with a proposal. `criticalLines` are those of its critical rules, from 0. */
export function proposeSections(
  workspace: Ports<"files" | "names">,
  path: string,
  text: string,
  criticalLines: number[],
): Section[] {
  const lines = linesOf(text);
  const finder = new ScopeFinder(workspace, path);
  const pointers = pointersIn(path, text).map(({ start }) => start);
  const [prose, isChecked] = [linesOf(withoutCode(text)), isEnglish(text)];
  const textOf = ({ start, end }: Span) => withoutLineEnd(lines.slice(start, end).join(""));
  const top = sectionTree(text);
  const [onlyChild, secondChild] = top.children;
  const fileTitle = onlyChild?.level === 1 && !secondChild ? onlyChild : undefined;

  const judge = (span: Span, trail: SectionNode[], blocks: TextBlock[], item?: RegExpExecArray): Section => {
    const [, itemMarker, lead] = item ?? [];
    const titles = [
      ...trail.filter((node) => node !== fileTitle).map(({ title }) => title),
      ...(lead ? [lead.trim()] : []),
    ];
    const body = textOf(span);
    const title =
      (lead
        ? titles
            .slice(-2)
            .join(" › ")
            .replace(/[^`]*$/, "")
        : titles.at(-1)) ??
      trail.at(-1)?.title ??
      "(top)";
    const base = { ...span, title, headings: trail.map(({ heading }) => heading), itemMarker, scope: [], moves: false };
    const has = (some: number[]) => some.some((line) => line >= span.start && line < span.end);
    if (has(pointers))
      return { ...base, isFixed: true, reason: `${span.end - span.start > 1 ? "part of it" : "it"} has been moved` };
    if (shareDefinitions(body, [...lines.slice(0, span.start), ...lines.slice(span.end)].join("")))
      return { ...base, isFixed: true, reason: "it shares a link's definition with the rest of the file" };

    const [above, own] = [prose.slice(0, span.start).join(""), prose.slice(span.start, span.end).join("")];
    if (leftOpen(own, OPENING_TAG, CLOSING_TAG) !== 0)
      return { ...base, isFixed: true, reason: "it has only one end of an HTML element" };
    const isMarked = leftOpen(above, FIRST_MARKER, LAST_MARKER) > 0 || own.search(FIRST_MARKER) >= 0;
    if (isMarked && prose.slice(span.start).join("").search(LAST_MARKER) >= 0)
      return { ...base, isFixed: true, reason: "it is between markers, so another tool may write it" };

    const verdict = finder.verdictOn(
      titles,
      blocks.map((block) => ({ text: textOf(block), isCode: block.kind === "code" })),
    );
    const commands = sum(
      blocks.map(
        (block) =>
          (SHELL.test(block.language ?? "") ? textOf(block) : (textOf(block).match(COMMAND_LINE)?.join("") ?? ""))
            .length,
      ),
    );
    const reason =
      (titles.length === 0 && "it introduces the file") ||
      reasonInWords(titles, body) ||
      (has(criticalLines) && "it has a critical memory") ||
      (3 * commands > body.length && "it is mostly commands") ||
      (verdict.scope.length > 0 && !isChecked && "only English is checked for rules that hold everywhere");
    if (reason) return { ...base, ...verdict, reason, mustStay: true };
    if (verdict.scope.length > 0 && body.length < 2 * pointerTo(path, `agent-rules/${title}`, verdict.scope).length)
      return { ...base, ...verdict, reason: "it is too short to save anything" };
    return { ...base, ...verdict, moves: verdict.scope.length > 0 };
  };

  /** The long items that are each about one place, as in a list of a project's packages. */
  const itemsIn = (blocks: TextBlock[], trail: SectionNode[]): Section[] =>
    blocks.flatMap((block) => {
      const start = block.kind === "item" ? ITEM_START.exec(lines[block.start] ?? "") : null;
      const { length } = textOf(block);
      if (!start || length < SHORTEST_ITEM || finder.subjectOf(start[2] ?? "").length === 0)
        return itemsIn(block.items, trail);
      const whole = judge(block, trail, [block], start);
      const parts = length > LONGEST_WHOLE_SECTION || !whole.moves ? itemsIn(block.items, trail) : [];
      return parts.length > 0 ? parts : whole;
    });

  const sectionsOf = (node: SectionNode, above: SectionNode[]): Section[] => {
    const trail = node === top ? [] : [...above, node];
    const own = node.blocks.length > 0 ? [judge(node.own, trail, node.blocks)] : [];
    const items = own[0]?.moves && textOf(node.own).length <= LONGEST_WHOLE_SECTION ? [] : itemsIn(node.blocks, trail);
    const parts = [
      ...(items.length > 0 ? withRest(own, items) : own),
      ...node.children.flatMap((child) => sectionsOf(child, trail)),
    ];
    if (node.children.length === 0 || node === top || textOf(node.all).length > LONGEST_WHOLE_SECTION) return parts;
    // Short subsections go in one file, unless that takes a heading away from a link, or one of them must stay.
    const nodes = withDescendants(node);
    const whole = judge(
      node.all,
      trail,
      nodes.flatMap(({ blocks }) => blocks),
    );
    const isLinked = nodes.slice(1).some(({ title }) => text.includes(`#${slugOf(title)})`));
    const mustStay = parts.some((part) => part.mustStay === true || part.isFixed);
    return whole.moves && !isLinked && !mustStay ? [whole] : parts;
  };
  return sectionsOf(top, []);
}

/** A section whose items are listed by themselves stays, as the frame around them. */
function withRest(own: Section[], items: Section[]): Section[] {
  const rest = own.map((section) => ({
    ...section,
    moves: false,
    isFixed: true,
    scope: [],
    reason: "its long items are listed below",
  }));
  return [...rest, ...items];
}

function leftOpen(text: string, opening: RegExp, closing: RegExp): number {
  return (text.match(opening)?.length ?? 0) - (text.match(closing)?.length ?? 0);
}

function withDescendants(node: SectionNode): SectionNode[] {
  return [node, ...node.children.flatMap(withDescendants)];
}

/** As GitHub makes it for a heading's link. */
function slugOf(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
