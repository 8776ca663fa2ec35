import { posix } from "node:path";
import { HoldfastError } from "../errors";
import { flatten, parseBlocks, textOf, type Block } from "./blocks";
import { splitFrontMatter } from "./front-matter";
import type { Claim } from "./record-links";
import { claimsIn } from "./record-links";
import type { Rule } from "./rule";

const DECISION =
  /^(?:the |our |final )?(?:decisions?(?: outcome| made)?|outcome|chosen (?:option|solution)|entscheidung(?:sergebnis)?|beschluss|决定|决策|決定(?:事項)?|décision|decisión)$/i;
const WHY = /^(?:rationale|reason(?:s|ing)?|justification|why|begründung|理由)/i;
const CONTEXT = /^(?:context|kontext|background|problem|motivation|hintergrund|背景|コンテキスト|contexte?o?)/i;
const STATUS = /^(?:status|state|ステータス|状態|状态|statut|estado)$/i;
const LONGEST = { decision: 900, why: 350 };

const STATUSES: [Rule["status"], RegExp][] = [
  ["active", /\bpart(ly|ial(ly)?)[ -]super[sc]ed|\bin part\b|teilweise ersetzt/i],
  [
    "deprecated",
    /\b(super[sc]ed(ed)?\b|deprecated|rejected|declined|obsolete|withdrawn|abandoned|retired|replaced by|removed|reverted|veraltet|ersetzt(?! \[?adr)|abgelöst|abgelehnt|verworfen)|却下|廃止|非推奨|置換/i,
  ],
  [
    "candidate",
    /\b(not (yet )?(accepted|approved)|proposed|proposal|draft|pending|on hold|open|under (review|discussion)|in review|wip|vorgeschlagen|entwurf|offen)\b|提案|草案|検討/i,
  ],
  [
    "active",
    /\b(accepted|approved|adopted|agreed|decided|active|implemented|resolved|final|done|amended|amends|super[sc]edes|replaces|akzeptiert|angenommen|beschlossen|umgesetzt)\b|承認|採用|採択/i,
  ],
];

export interface DecisionRecord {
  path: string;
  title: string;
  rule: Rule;
  claims: Claim[];
  /** A status that was not understood. */
  oddStatus?: string;
}

/** One decision record as one decision. Throws if it is none. */
export function readRecord(path: string, text: string): DecisionRecord {
  const { fields, body } = splitFrontMatter(text);
  const blocks = parseBlocks(body.replace(/<adr-status[^>]*status=["']([^"']+)["'][^>]*>(<\/adr-status>)?/gi, "$1"));
  const first = blocks.find(({ kind }) => kind === "heading");
  const named = typeof fields.title === "string" ? fields.title : undefined;
  const isTitled = first && ![DECISION, CONTEXT, STATUS].some((name) => name.test(nameOf(first)) && first.level > 1);
  const title = (isTitled ? first.text : (named ?? posix.parse(path).name)).replace(
    /^(?:[A-Z]{1,4}[- ]?\d+|\d+(?=[.:]| [-–—] |-))[.:\s–—-]*/i,
    "",
  );
  const statusBlocks = statusIn(blocks);
  const statusLines = [fields.status, ...statusBlocks.map((block) => block.text)].flatMap((each) =>
    typeof each === "string" ? each.split("\n") : [],
  );
  const stated = statusLines.filter((line) => !isTemplateText(line));
  const isNumbered = /^[a-z]{0,4}[-_ ]?\d/i.test(posix.basename(path));
  const stating = [
    DECISION,
    ...(isNumbered ? [/\b(decisions?(?! drivers)|entscheidung(en)?|solution|proposal)\b/i] : []),
  ];
  const decision = stating.map((name) => excerpt(section(blocks, name, first), LONGEST.decision)).find(Boolean) ?? "";
  const context = section(blocks, CONTEXT, first);
  if (/^[{[<].*[}\]>]$|\{\{/.test(title)) throw new HoldfastError("invalid", "It is a template.");
  if (!decision && !(isTitled && stated.length > 0))
    throw new HoldfastError("invalid", "It has no Decision section, so it is not a decision record.");

  const statuses = stated.map((line) => STATUSES.find(([, words]) => words.test(line.replace(/\(.*?\)/g, "")))?.[0]);
  // "Supersedes 3" after "Proposed" is no change of status.
  const status =
    statuses.findLast((each, place) => each && !/^\W*(super[sc]edes|replaces|amend)/i.test(stated[place] ?? "")) ??
    statuses.findLast(Boolean);
  const why = /\b(because|weil)\b/.test(decision)
    ? ""
    : excerpt(section(blocks, WHY, first), LONGEST.why) || excerpt(context, LONGEST.why);
  const isRejected =
    status === "deprecated" && stated.some((line) => /rejected|declined|abgelehnt|verworfen|却下/i.test(line));
  const opening = blocks.filter((block) => block !== first && !/^(- )?(status|date|datum)\b/i.test(textOf(block)));
  const content = [
    `${isRejected ? "Rejected: " : ""}${title.includes(" ") ? title : title.replaceAll("-", " ")}`,
    decision || (context.length > 0 ? "" : excerpt(opening, LONGEST.decision)),
    why && `Why: ${why}`,
    `See ${path}`,
  ];
  const date = /^(?:date|datum): *(\d{4}-\d\d-\d\d)\b/im.exec(
    [
      `date: ${typeof fields.date === "string" ? fields.date : ""}`,
      ...flatten(blocks.slice(0, 6)).map((block) => block.text),
    ].join("\n"),
  )?.[1];
  const oddStatus = status ? undefined : stated.find((line) => line.trim());
  return {
    path,
    title,
    rule: {
      line: first?.line ?? 1,
      type: "decision",
      content: content.filter(Boolean).join("\n"),
      anchors: [],
      status: status ?? (oddStatus ? "candidate" : "active"),
      date,
    },
    claims: claimsIn(fields, statusBlocks, blocks, isTemplateText),
    oddStatus,
  };
}

/** A list of the possible statuses, left over from a template. */
function isTemplateText(line: string): boolean {
  const choices =
    line.match(/\b(proposed|accepted|rejected|deprecated|super[sc]eded|vorgeschlagen|akzeptiert|veraltet)\b/gi) ?? [];
  return (
    /zzz|xxx|\{\{/i.test(line) ||
    (new Set(choices).size >= 3 && !/\d{4}/.test(line)) ||
    /\w (or|\|) (rejected|accepted)\b/i.test(line)
  );
}

/** The paragraphs under a Status heading, and those near the top that start with "Status:". */
function statusIn(blocks: Block[]): Block[] {
  const end = blocks.findIndex(
    (block) =>
      block.kind === "heading" && [DECISION, CONTEXT].some((name) => name.test(nameOf(block))) && block.level > 1,
  );
  const top = flatten(blocks.slice(0, end < 0 ? 8 : end));
  const label = /(?:^|\n| )(?:status|ステータス|状態)\s*[:：]\s*(.+)/i;
  const rows = top.flatMap((block) => {
    const column = block.rows[0]?.findIndex((cell) => STATUS.test(cell)) ?? -1;
    const text =
      block.rows.find(([name = ""]) => STATUS.test(name) && block.rows[0]?.length === 2)?.[1] ??
      block.rows[1]?.[column];
    return text ? [{ ...block, text }] : [];
  });
  const labelled = top.flatMap((block) =>
    block.kind !== "code" && label.test(block.text) ? [{ ...block, text: label.exec(block.text)?.[1] ?? "" }] : [],
  );
  const under = flatten(section(blocks, STATUS)).flatMap((block) =>
    block.kind === "table"
      ? block.rows.slice(1).map((cells) => ({ ...block, text: cells.join(" ") }))
      : block.kind === "paragraph"
        ? [block]
        : [],
  );
  return [...rows, ...labelled, ...under];
}

function nameOf({ text }: Block): string {
  return text.replace(/^[^\p{L}]+|\s*\(.*\)$|[^\p{L}]+$/gu, "");
}

/** What stands under the first heading with a name, its subsections included. */
function section(blocks: Block[], name: RegExp, title?: Block): Block[] {
  const isNamed = (block: Block) =>
    (block.kind === "heading" || block.isBold) && (block !== title || block.level > 1) && name.test(nameOf(block));
  const start = blocks.findIndex(isNamed);
  const { kind, level = 0 } = blocks[start] ?? {};
  const rest = start < 0 ? [] : blocks.slice(start + 1);
  const end = rest.findIndex(
    (block) =>
      (block.kind === "heading" &&
        (kind !== "heading" ||
          block.level <= level ||
          /consequences|konsequenzen|confirmation/i.test(block.text) ||
          name === STATUS)) ||
      (kind !== "heading" && block.isBold),
  );
  return end < 0 ? rest : rest.slice(0, end);
}

/** The opening blocks, cut at the end of a line or a sentence. */
function excerpt(blocks: Block[], most: number): string {
  const whole = blocks
    .map((block) => (block.kind === "heading" ? `${block.text.replace(/:$/, "")}:` : textOf(block)))
    .filter((text) => text && !/^the (change that we['’]re proposing|issue motivating)/i.test(text))
    .join("\n");
  const start = whole.slice(0, most + 1);
  const cut =
    whole.length <= most
      ? whole
      : (/^[^]*(?:(?<!\n *\d)[.!?](?= )|。|(?=\n))/.exec(start)?.[0] ??
        `${start.replace(/\s+\S*$/, "").toWellFormed()}…`);
  return cut.replace(/(\n[^\n]*:)+$/, "").trim();
}
