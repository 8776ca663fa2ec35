import { posix } from "node:path";

export interface Comment {
  /** One paragraph, on one line and without its comment signs. */
  text: string;
  /** From 1. The end is the line of code that it speaks of, if that is near. */
  startLine: number;
  endLine: number;
  /** It is in a block for a documentation tool, and so addresses the callers of the code. */
  isDocumentation: boolean;
}

interface Syntax {
  line?: RegExp;
  block?: [open: string, close: string];
}

const SLASHES = /^\/\/[/!]?/;
const SYNTAXES: [RegExp, Syntax][] = [
  [/\.(vue|svelte|astro)$/, { line: SLASHES, block: ["<!--", "-->"] }],
  [/\.pyi?$/, { line: /^#+(?!!)/, block: ['"""', '"""'] }],
  [/\.(php|tf|hcl)$/, { line: /^(\/\/|#)/, block: ["/*", "*/"] }],
  [
    /\.([cm]?[jt]sx?|c|cc|cpp|cxx|h|hh|hpp|mm?|cs|java|kts?|scala|go|rs|swift|dart|groovy|gradle|proto|s?css|less|jsonc|sol|zig)$/,
    { line: SLASHES, block: ["/*", "*/"] },
  ],
  [
    /\.(rb|dockerfile|rake|sh|bash|zsh|pl|pm|r|jl|exs?|ya?ml|toml|cfg|conf|nix|cmake|mk|ps1|graphql|properties)$|^(dockerfile|makefile|gemfile|justfile)/,
    { line: /^#+(?!!)/ },
  ],
  [/\.(sql|lua|hs|elm)$/, { line: /^--+/, block: ["/*", "*/"] }],
  [/\.(html?|xml)$/, { block: ["<!--", "-->"] }],
  [/\.(clj[sc]?|el|lisp|ini)$/, { line: /^;+/ }],
];

/** Lines this long are minified, or data. */
const LONGEST_LINE = 500;
const MAX_LINES_TO_CODE = 8;

export function hasComments(file: string): boolean {
  return syntaxOf(file) !== undefined;
}

/** What to write before and after one line of comment. */
export function commentSignsOf(file: string): [open: string, close: string] | undefined {
  if (/\.(mdx?|mdc)$/i.test(file)) return ["<!--", "-->"];
  const { line, block } = syntaxOf(file) ?? {};
  const sign = /\.css$/i.test(file) ? undefined : ["//", "#", "--", ";"].find((each) => line?.test(each));
  return sign ? [sign, ""] : block;
}

/** A file's comments. A blank line, a documentation tag or a line that matches `starts` begins a new paragraph. */
export function commentsIn(file: string, source: string, starts: RegExp): Comment[] {
  const lines = readLines(source, syntaxOf(file) ?? {});
  const comments: (Comment & { isTrailing: boolean })[] = [];
  let open: (typeof comments)[number] | undefined;
  lines.forEach(({ comment, hasCode, isDocumentation }, index) => {
    // A ruler of signs is a blank line.
    if (!comment || !/[\p{L}\p{N}]/u.test(comment)) return void (open = undefined);
    const isAfterMarker = open !== undefined && open.text.length < 40 && open.text.replace(starts, "") === "";
    if (
      open &&
      !hasCode &&
      !(open.isTrailing && /^[^a-z]/.test(comment)) &&
      (isAfterMarker || !(starts.test(comment) || /^@\w/.test(comment)))
    ) {
      open.text += ` ${comment}`;
      open.endLine = index + 1;
    } else
      comments.push(
        (open = { text: comment, startLine: index + 1, endLine: index + 1, isDocumentation, isTrailing: hasCode }),
      );
  });
  return comments.map(({ isTrailing, ...comment }) => {
    const next = lines.slice(comment.endLine, comment.endLine + MAX_LINES_TO_CODE).findIndex(({ hasCode }) => hasCode);
    return isTrailing || next < 0 ? comment : { ...comment, endLine: comment.endLine + next + 1 };
  });
}

function syntaxOf(file: string): Syntax | undefined {
  return SYNTAXES.find(([name]) => name.test(posix.basename(file).toLowerCase()))?.[1];
}

function readLines(source: string, { line: sign, block: [open = "\0", close = "\0"] = ["\0", "\0"] }: Syntax) {
  let block: { isDocumentation: boolean; isString?: boolean } | undefined;
  return source.split(/\r\n?|\n/).map((raw): { comment?: string; hasCode: boolean; isDocumentation: boolean } => {
    let text = raw.length > LONGEST_LINE ? "…" : raw.trim().replace(/^\{(?=\/\*)/, "");
    if (!block && text.startsWith(open)) {
      block = { isDocumentation: /^(\/\*\*|""")/.test(text) };
      text = text.slice(open.length);
    }
    if (block) {
      const { isDocumentation, isString } = block;
      const [inside = "", after] = text.split(close);
      if (after !== undefined) block = undefined;
      if (isString) return { hasCode: true, isDocumentation };
      return { comment: inside.replace(/^\*+(?!\w)/, "").trim(), hasCode: /\w/.test(after ?? ""), isDocumentation };
    }
    // A string that opens in the middle of a line is no comment, and its end must not be taken for the start of one.
    if (open === close && text.split(open).length === 2) block = { isDocumentation: true, isString: true };
    const trailing = open === "/*" ? /^[^"'`]+\/\*(.*)\*\/$/.exec(text)?.[1] : undefined;
    if (trailing) return { comment: trailing.trim(), hasCode: true, isDocumentation: false };
    const start = signAt(text, sign);
    const comment = start < 0 || !sign ? undefined : text.slice(start).replace(sign, "").trim();
    return { comment, hasCode: start !== 0 && text !== "", isDocumentation: /^\/\/[/!]/.test(text) };
  });
}

/** Where a comment starts on a line, outside any string that the line opens. */
function signAt(text: string, sign?: RegExp): number {
  if (!sign || sign.test(text)) return sign ? 0 : -1;
  const masked = text.replace(/(["'`])(?:\\.|(?!\1)[^\\])*(?:\1|$)/g, (string) => "x".repeat(string.length));
  return Array.from(masked.matchAll(/(?<=\s)[/#;-]/g)).find(({ index }) => sign.test(masked.slice(index)))?.index ?? -1;
}
