import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

/** The fenced blocks of a page that are in one language. */
export function codeBlocks(page, language) {
  const tokens = new MarkdownIt().parse(readFileSync(page, "utf8"), {});
  return tokens.filter(({ info }) => info === language).map(({ content }) => content);
}
