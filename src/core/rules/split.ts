import { parseBlocks, rowsOf, textOf, type Block } from "./blocks";
import * as prose from "./prose";
import { asMarkdown } from "./pseudo-code";

/** Steps, fragments and rows stay together up to this length. */
const LONGEST_WHOLE = 1200;
const DIRECTIVE =
  /^[^\p{L}]*(you |please )?(never|always|do( not)?|don['’]ts?|avoid|must( not)?|should( not)?|prefer)[^\p{L}]*$/iu;
const SEQUENCE =
  /\b(steps?|workflow|process|procedure|order|sequence|flow|phases?|how to|set ?up|adding|creating|priorit\w+|precedence|hierarchy)\b|手順|順序/i;
const CONDITIONS =
  /\b(all|any|one|each) of\b|\b(when|if|unless|includes?|including|contains?|are|is|has|have|with|for|by|to|means)[:：]$/i;
/** It goes on from the paragraph before it. */
const CONTINUES =
  /^(this|these|that|those|it|they|otherwise|however|then|instead|but|so|also|for (example|instance)|the (above|same|reason)|why|reason|rationale|exception|note|symptoms?|(root )?cause|fix|solution|workaround)\b/i;

export interface Piece {
  line: number;
  heading: string;
  text: string;
}

interface Heading {
  level: number;
  text: string;
}

/** A rule file's rules, each with as much around it as it needs to make sense alone. */
export function splitRules(markdown: string, title = ""): Piece[] {
  const pieces = split(parseBlocks(asMarkdown(markdown)), title ? [{ level: 0, text: title }] : []);
  return pieces.flatMap((piece) => {
    // What it announced was too long to keep.
    const text = piece.text.replace(/(?:^|(?<=[.!。])\s+|\n)[^.!。\n]*[:：]$/, (last) =>
      isRule(last) && last === piece.text && !/following|below|this|these|like/i.test(last)
        ? `${last.slice(0, -1)}.`
        : "",
    );
    return prose.wordsIn(text) >= (piece.heading || isRule(text) ? 2 : 4) ? [{ ...piece, text }] : [];
  });
}

function split(blocks: Block[], outer: Heading[]): Piece[] {
  const pieces: Piece[] = [];
  let headings = outer;
  /** The piece that an example or a continuation would belong to. */
  let open: Piece | undefined;
  let leadIn: Block | undefined;
  const add = (found: Piece[]) => {
    const isMap = prose.MAP_SECTION.test(headings.at(-1)?.text ?? "");
    const kept = found.filter(({ text }) => !isMap || isRule(text));
    pieces.push(...kept);
    open = kept.at(-1);
  };

  blocks.forEach((block, index) => {
    const next = blocks[index + 1];
    const [before, heading] = [leadIn, headingFor(headings)];
    leadIn = undefined;
    if (next?.kind === "code" && open && isLabel(block) && prose.EXAMPLE_LABEL.test(block.text)) {
      leadIn = block;
    } else if (block.kind === "heading" || servesAsHeading(block, next)) {
      const level = block.kind === "heading" ? block.level : 7;
      headings = [
        ...headings.filter((above) => above.level < level || outer.includes(above)),
        { level, text: cleanHeading(block.text) },
      ];
      open = undefined;
      // Some files put the rule itself in the heading.
      if (
        prose.IMPERATIVE.test(block.text) &&
        prose.wordsIn(block.text) >= 4 &&
        (!next || next.kind === "heading") &&
        level > 1 &&
        !(next && next.level > level)
      )
        add([{ line: block.line, heading: headingFor(headings.slice(0, -1)), text: cleanHeading(block.text) }]);
    } else if (headings.some(({ text, level }) => level > 1 && prose.SKIPPED_SECTION.test(text))) {
      open = undefined;
    } else if (block.kind === "code") {
      const example = prose.exampleOf(block);
      const label = before ? `\n${before.text}` : "";
      if (example && open && open.text.length + example.length <= LONGEST_WHOLE) open.text += `${label}\n${example}`;
      else if (example && !open && heading && /^(sh|bash|shell|zsh|console|powershell|)$/.test(block.language))
        add([{ line: block.line, heading, text: example }]);
    } else if (block.kind === "list" || block.kind === "table") {
      add(block.kind === "list" ? splitList(block, before, headings) : splitTable(block, before, heading));
    } else if (block.kind === "paragraph") {
      if (/[:：]$/.test(block.text) && (next?.kind === "list" || next?.kind === "table")) leadIn = block;
      else if (open && continues(open, block, blocks[index - 1])) open.text += `\n${block.text}`;
      else add(splitParagraph(block, heading));
    }
  });
  return pieces;
}

/** A paragraph that leans on the one before, or that only explains it, belongs with it. */
function continues({ text, heading }: Piece, paragraph: Block, above?: Block): boolean {
  const length = text.length + paragraph.text.length;
  if (CONTINUES.test(paragraph.text)) return length <= 2 * LONGEST_WHOLE;
  const explains = heading !== "" && above?.kind !== "list" && !isRule(paragraph.text) && !paragraph.text.endsWith(":");
  return (
    explains && length <= LONGEST_WHOLE / 2 && !prose.isFiller(prose.withoutBoilerplate(paragraph.text), paragraph)
  );
}

/** Plain-text rule files put one rule on each line. */
function splitParagraph(block: Block, heading: string): Piece[] {
  const lines = block.text.split("\n");
  const isList =
    lines.filter((line) => prose.IMPERATIVE.test(line)).length >= Math.max(2, 0.7 * lines.length) &&
    !lines.some((line) => CONTINUES.test(line) || line.endsWith(":"));
  return (isList ? lines : [block.text]).flatMap((whole, offset) => {
    const text = prose.withoutBoilerplate(whole);
    return prose.isFiller(text, block) ? [] : [{ line: block.line + offset, heading, text }];
  });
}

function splitList(list: Block, leadIn: Block | undefined, headings: Heading[]): Piece[] {
  const heading = headingFor(headings);
  const items = list.children
    .map((item) => ({ item, text: textOf(item, prose.exampleOf).replace(/^\[[ xX]\] /, "") }))
    .filter(({ item, text }) => !prose.isFiller(text, item.children[0]) || (item.children.length > 1 && isRule(text)));
  const lead = leadIn ? prose.withoutBoilerplate(leadIn.text) : "";
  const whole = [
    lead,
    textOf({ ...list, children: list.isOrdered ? list.children : items.map(({ item }) => item) }, prose.exampleOf),
  ]
    .filter(Boolean)
    .join("\n");
  const most = (test: (text: string) => boolean) => items.filter(({ text }) => test(text)).length > items.length / 2;
  const isSteps =
    list.isOrdered &&
    (SEQUENCE.test(`${headings.at(-1)?.text ?? ""} ${lead}`) || /^(if|when|to|before|after) /i.test(lead));
  const isOneThought =
    !DIRECTIVE.test(lead) &&
    (CONDITIONS.test(lead) || most((text) => !isRule(text) && prose.wordsIn(text) < (lead ? 14 : 9)));
  if (items.length === 0) return [];
  if ((isSteps || isOneThought) && (lead || heading) && whole.length <= LONGEST_WHOLE * (isSteps ? 2 : 1))
    return [{ line: (leadIn ?? list).line, heading, text: whole }];

  // Of a long lead-in, only its last sentence leads in. The rest is a rule of its own.
  const cut = lead.search(/(?<=[.!。]\s)[^.!。]*$/);
  const [own, last] = cut > 0 ? [lead.slice(0, cut).trim(), lead.slice(cut)] : ["", lead];
  return [
    ...(own && leadIn ? [{ line: leadIn.line, heading, text: own }] : []),
    ...items.flatMap(({ item, text }) => {
      const [label, ...rest] = item.children;
      const points = rest.flatMap((child) => (child.kind === "list" ? child.children : []));
      const isTopic =
        label &&
        isLabel(label) &&
        !isRule(label.text.replace(DIRECTIVE, "")) &&
        points.length > 1 &&
        points.filter((point) => isRule(textOf(point))).length > points.length / 2;
      if (!isTopic) return [{ line: item.line, heading, text: last ? `${last} ${text}` : text }];
      const above = [last, label.text].filter(Boolean).map((each) => ({ level: 0, text: cleanHeading(each) }));
      return split(rest, [...headings, ...above]);
    }),
  ];
}

function splitTable(table: Block, leadIn: Block | undefined, heading: string): Piece[] {
  const lead = leadIn ? prose.withoutBoilerplate(leadIn.text) : "";
  const isListing = table.rows.slice(1).every(([first = ""]) => prose.isFiller(first)) && !isRule(textOf(table));
  const whole = [lead, textOf(table)].filter(Boolean).join("\n");
  if (isListing) return [];
  if (whole.length <= LONGEST_WHOLE / 2) return [{ line: (leadIn ?? table).line, heading, text: whole }];
  return rowsOf(table).map((row, index) => ({
    line: table.line + 2 + index,
    heading,
    text: lead ? `${lead} ${row}` : row,
  }));
}

function isRule(text: string): boolean {
  return prose.NORMATIVE.test(text) || prose.IMPERATIVE.test(text);
}

function isLabel({ kind, text, isBold }: Block): boolean {
  const isShort = prose.wordsIn(text) <= 8 && !text.includes("\n") && !/[.!?。]$/.test(text);
  return kind === "heading" || (kind === "paragraph" && isShort && (isBold || !/[:：] ./.test(text)));
}

/** A bold or bare title. With a colon and a list after it, it is a lead-in instead. */
function servesAsHeading(block: Block, next?: Block): boolean {
  if (!next || next.kind === "heading" || !isLabel(block) || (/[:：]$/.test(block.text) && next.kind !== "paragraph"))
    return false;
  return (
    next.kind === "list" ||
    block.isBold ||
    (!isRule(block.text) && prose.wordsIn(block.text) <= 5 && next.kind !== "code")
  );
}

function cleanHeading(text: string): string {
  return text
    .replace(/❌/u, (sign) => (/don|never|avoid|bad|wrong|not|anti|forbid/i.test(text) ? sign : "Avoid "))
    .replace(/\p{Extended_Pictographic}|\uFE0F|\u200D|\s*\{#.*\}/gu, "")
    .replace(/^\s*(\d+(\.\d+)*[.)]|\d+(\.\d+)+)\s+|[:：]\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** The last headings that say something. The file's title counts only when there is no other. */
function headingFor(headings: Heading[]): string {
  const telling = headings.filter(({ text }) => !prose.EMPTY_HEADING.test(text));
  const isTitle = (heading: Heading) => heading === headings[0] && heading.level <= 1;
  const below = telling.filter((heading) => !isTitle(heading));
  const needsTitle = below.length === 0 || (below.length === 1 && prose.wordsIn(below[0]?.text ?? "") <= 2);
  return [...new Set((needsTitle ? telling : below).slice(-3).map(({ text }) => text))].join(" › ");
}
