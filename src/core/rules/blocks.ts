import MarkdownIt from "markdown-it";

export interface Block {
  kind: "heading" | "paragraph" | "code" | "list" | "item" | "table" | "ruler";
  /** From 1. */
  line: number;
  /** Of a heading or a paragraph, as plain text with code spans. Of code, the code. */
  text: string;
  /** Of a heading. */
  level: number;
  isOrdered: boolean;
  /** Of code. */
  language: string;
  /** A paragraph that is all bold, and so serves as a heading. */
  isBold: boolean;
  links: { text: string; target: string }[];
  children: Block[];
  /** Of a table, with its header first. */
  rows: string[][];
}

type Token = ReturnType<InstanceType<typeof MarkdownIt>["parse"]>[number];

const KINDS: Partial<Record<string, Block["kind"]>> = {
  heading_open: "heading",
  paragraph_open: "paragraph",
  fence: "code",
  code_block: "code",
  bullet_list_open: "list",
  ordered_list_open: "list",
  list_item_open: "item",
  table_open: "table",
  hr: "ruler",
};

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** Markdown as a tree. A quote's blocks stand in its place, and comments and lone tags are dropped. */
export function parseBlocks(markdown: string): Block[] {
  // `<T>` and `<name>` are far more common in rules than HTML is.
  parser ??= new MarkdownIt({ html: false });
  const root = blockOf("item");
  const open = [root];
  for (const token of parser.parse(withoutMarkup(markdown), {})) {
    const [parent = root, kind] = [open.at(-1), KINDS[token.type]];
    if (kind) {
      const block = blockOf(kind, token);
      parent.children.push(block);
      if (token.nesting === 1) open.push(block);
    } else if (token.nesting === -1 && KINDS[token.type.replace("_close", "_open")]) open.pop();
    else if (token.type === "tr_open") parent.rows.push([]);
    else if (token.type === "inline") {
      const inline = readInline(token.children ?? []);
      if (parent.kind === "table") parent.rows.at(-1)?.push(inline.text);
      else Object.assign(parent, inline);
    }
  }
  return root.children;
}

/** A block as the text of a memory. `example` decides what code stays. */
export function textOf(block: Block, example: (code: Block) => string = () => ""): string {
  if (block.kind === "code") return example(block);
  if (block.kind === "table")
    return rowsOf(block)
      .map((row) => `- ${row}`)
      .join("\n");
  const parts = block.children.map((child) => textOf(child, example)).filter(Boolean);
  if (block.kind !== "list") return [block.text, ...parts].filter(Boolean).join("\n");
  // A fence counts only at the start of a line.
  const indent = (text: string) => text.replace(/\n```[^]*?\n```|\n/g, (found) => (found === "\n" ? "\n  " : found));
  return parts.map((part, index) => `${block.isOrdered ? `${index + 1}.` : "-"} ${indent(part)}`).join("\n");
}

/** Each row of a table, with its cells named. */
export function rowsOf({ rows: [header = [], ...rows] }: Block): string[] {
  return rows.map((cells) =>
    cells
      .flatMap((cell, column) =>
        /[\p{L}\p{N}✅❌✓✗]/u.test(cell) ? [header[column] ? `${header[column]}: ${cell}` : cell] : [],
      )
      .join("; "),
  );
}

export function flatten(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...flatten(block.children)]);
}

function blockOf(kind: Block["kind"], token?: Token): Block {
  return {
    kind,
    line: (token?.map?.[0] ?? 0) + 1,
    text: kind === "code" ? (token?.content.trimEnd() ?? "") : "",
    level: Number(token?.tag.slice(1)),
    isOrdered: token?.type === "ordered_list_open",
    language: token?.type === "code_block" ? "indented" : (/^[\w+#-]*/.exec(token?.info.trim() ?? "")?.[0] ?? ""),
    isBold: false,
    links: [],
    children: [],
    rows: [],
  };
}

function readInline(all: Token[]): Pick<Block, "text" | "links" | "isBold"> {
  const tokens = all.filter(({ type, content }) => type !== "text" || content !== "");
  const links: Block["links"] = [];
  let [text, linkStart, target] = ["", 0, ""];
  for (const token of tokens) {
    if (token.type === "code_inline") text += `\`${token.content}\``;
    else if (token.type.endsWith("break")) text += token.type === "hardbreak" ? "\n" : "\u2028";
    else if (token.type === "link_open") [linkStart, target] = [text.length, String(token.attrGet("href") ?? "")];
    else if (token.type === "link_close") {
      const label = text.slice(linkStart);
      links.push({ text: label, target });
      const place = target.replace(/^(mdc:|\.\/|(\.\.\/)+)/, "");
      if (!target.startsWith("#") && place.length <= 100 && !label.includes(place.replace(/#.*/, "")))
        text += ` (${place})`;
    }
    // Only its markup tells `__init__` from bold text.
    else if (token.markup === "__" && /\w$|^$/.test(text) === (token.nesting === -1) && token.type.startsWith("strong"))
      text += "__";
    else if (token.type === "text") text += token.content;
  }
  const isBold =
    tokens[0]?.type === "strong_open" &&
    tokens.findIndex(({ type }) => type === "strong_close") >= tokens.length - 2 &&
    /^:?$/.test(tokens.at(-1)?.content ?? "");
  return { text: unwrap(text.replace(/<br\s*\/?>/g, " ")).trim(), links, isBold };
}

/** A short line, or one that ends a sentence, was broken on purpose if a capital follows. The rest are wrapped. */
function unwrap(text: string): string {
  return text.split("\u2028").reduce((joined, line, index, lines) => {
    const above = lines[index - 1] ?? "";
    const isBreak = /^[^\p{Ll}(]/u.test(line) && (above.length < 60 || /[.!?:。]$/.test(above));
    return joined + (isBreak ? "\n" : " ") + line;
  });
}

/** Line numbers stay as they are. */
function withoutMarkup(markdown: string): string {
  return markdown.replace(
    /^[ \t]*(`{3,}|~{3,})[^]*?\n[ \t]*\1|`[^`\n]+`|<!--[^]*?-->|^[ \t]*<\/?[a-z][\w-]*(?: [^<>\n]*)?>[ \t]*$|<\/?(?:summary|details)>/gim,
    (found) => (found.trimStart().startsWith("<") ? found.replace(/[^\n]/g, "") : found),
  );
}
