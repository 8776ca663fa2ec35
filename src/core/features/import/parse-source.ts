import { posix } from "node:path";
import { type DecisionRecord, readRecord } from "../../analysis/decision-records/records";
import { hasComments } from "../../analysis/extraction/comment-syntax";
import { packageOfRecord } from "../../analysis/rules/discover";
import { splitFrontMatter } from "../../analysis/rules/front-matter";
import { withoutImportLines } from "../../analysis/rules/imports";
import { inferType } from "../../analysis/rules/infer-type";
import { isGenerated } from "../../analysis/rules/marker";
import type { Rule, SourceFile } from "../../analysis/rules/rule";
import { scopeOf } from "../../analysis/rules/scope";
import { splitRules } from "../../analysis/rules/split";
import { HoldfastError } from "../../base/errors";
import { capitalize } from "../../base/text/plain";
import type { WorkspaceFiles } from "../../ports/files";
import { readTour } from "./tours";

const MAX_RULE_FILE = 1024 * 1024;

/** The start of the path that a file from outside the workspace is known by. */
export const OUTSIDE = /^<outside \w+>\//;

/** A file's rules. If it is a decision record, that is added to `records`. */
export function parseSource(
  files: WorkspaceFiles,
  source: SourceFile,
  text: string,
  records: DecisionRecord[],
): Rule[] {
  const { path, tool } = source;
  if (text.length > MAX_RULE_FILE) throw new HoldfastError("limit", "It is over the limit of 1 MB for a rule file.");
  if (isGenerated(text)) throw new HoldfastError("invalid", "Holdfast exported it.");
  const prose = text.replace(/^ *```[^]*?^ *```/gm, "");
  if (/^<{7} /m.test(prose) && /^>{7} /m.test(prose))
    throw new HoldfastError("invalid", "It holds merge conflict markers.");
  if (tool !== "adr") return tool === "codetour" ? readTour(files, source, text) : readRules(source, text);
  const record = readRecord(path, text);
  records.push(record);
  const folder = OUTSIDE.test(path) ? "" : packageOfRecord(path, (above) => hasCode(files, above));
  return [{ ...record.rule, anchors: folder ? [`./${folder}`] : [] }];
}

function hasCode(files: WorkspaceFiles, folder: string): boolean {
  return files.list().some((path) => path.startsWith(folder) && hasComments(path));
}

function readRules(source: SourceFile, text: string): Rule[] {
  const { fields, body } = splitFrontMatter(text);
  if (/^\s*---[ \t]*\n(?:.*\n){0,4}?(globs|applyTo|paths):/.test(body))
    throw new HoldfastError("invalid", "Its front matter has no closing ---, so its scope cannot be told.");
  const { condition, ...scope } = scopeOf(source, fields);
  // A rule that applies everywhere and has no title says what it is about only in its file's name.
  const name = posix
    .basename(source.path)
    .replace(/\..*/, "")
    .replace(/^\d+[-_]/, "")
    .replace(/[-_]/g, " ");
  const title = /^# /m.test(body.replace(/^```[^]*?^```/gm, "")) ? "" : capitalize(name);
  return splitRules(withoutImportLines(body), title, condition).map(({ line, heading, text: rule }) => ({
    line,
    type: inferType(heading, rule),
    content: heading ? `${heading}:\n${rule}` : rule,
    priority: /\b(CRITICAL|IMPORTANT)\b/.test(rule) ? "important" : undefined,
    ...scope,
  }));
}
