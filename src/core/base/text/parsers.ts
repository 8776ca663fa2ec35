import type Compromise from "compromise/two";
import type MarkdownIt from "markdown-it";
import type * as Yaml from "yaml";

// Few commands need these, and setting them up would slow the start of all.
/* eslint-disable @typescript-eslint/no-require-imports */

export function yamlParser(): typeof Yaml {
  return require("yaml") as typeof Yaml;
}

export function markdownIt(): typeof MarkdownIt {
  return require("markdown-it") as typeof MarkdownIt;
}

export function asciiDocToMarkdown(text: string): string {
  return (require("downdoc") as (text: string) => string)(text);
}

export function partOfSpeechTagger(): typeof Compromise {
  return require("compromise/two") as typeof Compromise;
}
