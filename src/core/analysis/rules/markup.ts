import { isNegated } from "../../base/text/heading";
import { capitalize } from "../../base/text/plain";

// What is done to a file's text before it is parsed as Markdown. Line numbers stay as they are.

/** Private-use characters, which the parser takes as letters. */
const STAR = "\uE002";
export const TAG_MARKS = { open: "\uE000", close: "\uE001" };

const CODE = /^[ \t]*(`{3,}|~{3,})[^]*?\n[ \t]*\1|`[^`\n]+`/;
const LONE_TAG = /^[ \t]*<(\/?)([a-z][\w-]*)( [^<>\n]*)?>[ \t]*$/;
const MARKUP = new RegExp(`${CODE.source}|<!--[^]*?-->|${LONE_TAG.source}|</?(?:summary|details)>`, "gim");
/** HTML, and wrappers that say nothing about what is in them. */
const SILENT_TAG =
  /^(a|b|i|p|br|hr|div|span|center|img|picture|source|video|pre|code|sub|sup|h\d|[uod]l|li|t[rdh]|table|thead|tbody|blockquote|section|details|summary|(good[-_]?)?examples?)$/i;
/** The stars of a product, or of a glob: within a word, before an extension, or next to a slash. */
const PLAIN_STARS =
  /(?<=[\w)])\*(?=[\w(])|(?<=\d)\*\*(?=\d)|(?<![*\\])\*(?=\.[\w{*])|(?<![*\\\w])\*(?=[/_-]\w)|(?<=\/|\w_)\*(?!\*)|(?<![\p{L}\p{N}`*\\).:])\*\*(?=\/)(?!\S*[\w}]\*\*)/gu;

/**
 * Drops comments and lone tags, and hides the stars that are not emphasis. With `keepsTags`, a pair of lone tags such
 * as `<never>` becomes a pair of marked headings.
 */
export function prepare(markdown: string, keepsTags: boolean): string {
  const closed = new Set(Array.from(markdown.matchAll(/<\/([\w-]+)>[ \t]*$/gm), ([, name]) => name));
  return markdown
    .replace(/^[\p{Zs}\t]*(?:[-*+]|\d+[.)]|#+)[\p{Zs}\t]+/gmu, (marker) => marker.replace(/\p{Zs}/gu, " "))
    .replace(MARKUP, (found, _fence, slash?: string, name?: string, attributes?: string) => {
      if (!found.trimStart().startsWith("<")) return found;
      if (!keepsTags || !name || !isTelling(name) || attributes?.endsWith("/")) return found.replace(/[^\n]/g, "");
      const words = `${name.replace(/[-_]/g, " ")}${(attributes ?? "").replace(/=/g, " ").replace(/["']/g, "")}`;
      const mark = slash ? TAG_MARKS.close : closed.has(name) ? TAG_MARKS.open : "";
      return `###### ${mark}${capitalize(words)}`;
    })
    .replace(PLAIN_STARS, (stars) => STAR.repeat(stars.length));
}

/** A name such as `ParamField` is a component of MDX. */
function isTelling(tag: string): boolean {
  return !SILENT_TAG.test(tag) && (!/^[A-Z][a-z]/.test(tag) || isNegated(tag.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")));
}

export function withStars(text: string): string {
  return text.replaceAll(STAR, "*").replaceAll(encodeURI(STAR), "*");
}
