import { posix } from "node:path";
import { type DecisionRecord, readRecord } from "../../analysis/decision-records/records";
import { hasComments } from "../../analysis/extraction/comment-syntax";
import { pathInstructionsIn } from "../../analysis/rules/coderabbit";
import { packageOfRecord } from "../../analysis/rules/discover";
import { splitFrontMatter } from "../../analysis/rules/front-matter";
import { withoutImportLines } from "../../analysis/rules/imports";
import { inferType } from "../../analysis/rules/infer-type";
import { withLinksFromOrigin } from "../../analysis/rules/links";
import { LONGEST_RULE, splitLongRule, withoutMarks } from "../../analysis/rules/long-rules";
import { isGenerated } from "../../analysis/rules/marker";
import { readMoved, requireMoved, withMovedSections } from "../../analysis/rules/moved";
import { isMovedPath } from "../../analysis/rules/moved-path";
import type { Rule, SourceFile } from "../../analysis/rules/rule";
import { scopeOf } from "../../analysis/rules/scope";
import { splitRules } from "../../analysis/rules/split";
import { RuleText } from "../../analysis/rules/tokens";
import { HoldfastError } from "../../base/errors";
import { capitalize } from "../../base/text/plain";
import type { WorkspaceFiles } from "../../ports/files";
import { readTour } from "./tours";

const MAX_RULE_FILE = 1024 * 1024;

/** The start of the path that a file from outside the workspace is known by. */
export const OUTSIDE = /^<outside \w+>\//;

/** A file's rules, with those of its moved sections, which `read` gives. If it is a decision record, that is added to `records`. */
export function parseSource(
  files: WorkspaceFiles,
  source: SourceFile,
  text: string,
  records: DecisionRecord[],
  read = (path: string) => files.read(path),
): Rule[] {
  const { text: whole, places, missing } = withMovedSections(source.path, text, read);
  requireMoved("It", missing);
  // A moved file that nothing points to stands alone, and its rules read as they did.
  const origin = isMovedPath(source.path) ? readMoved(text)?.origin : undefined;
  const own = origin === undefined ? whole : withLinksFromOrigin(text, origin, source.path);
  return parseText(files, source, own, records).map((rule) => ({ ...rule, ...places[rule.line - 1] }));
}

function parseText(files: WorkspaceFiles, source: SourceFile, text: string, records: DecisionRecord[]): Rule[] {
  const { path, tool } = source;
  if (text.length > MAX_RULE_FILE) throw new HoldfastError("limit", "It is over the limit of 1 MB for a rule file.");
  if (isGenerated(text)) throw new HoldfastError("invalid", "Holdfast exported it.");
  const prose = text.replace(/^ *```[^]*?^ *```/gm, "");
  if (/^<{7} /m.test(prose) && /^>{7} /m.test(prose))
    throw new HoldfastError("invalid", "It holds merge conflict markers.");
  if (tool === "coderabbit")
    return pathInstructionsIn(text).flatMap((each) => rulesIn(source, { paths: [each.path] }, each.markdown, text, ""));
  if (tool !== "adr") return tool === "codetour" ? readTour(files, source, text) : readRules(source, text);
  const record = readRecord(path, text);
  records.push(record);
  const folder = OUTSIDE.test(path) ? "" : packageOfRecord(path, (above) => hasCode(files, above));
  const isArchgate = /(^|\/)\.archgate\//.test(path);
  const stated = isArchgate ? splitFrontMatter(text).fields.files : undefined;
  return [{ ...record.rule, anchors: scopeOf({ ...source, base: folder }, { paths: stated }).anchors }];
}

function hasCode(files: WorkspaceFiles, folder: string): boolean {
  return files.list().some((path) => path.startsWith(folder) && hasComments(path));
}

function readRules(source: SourceFile, text: string): Rule[] {
  const { fields, body } = splitFrontMatter(text);
  if (/^\s*---[ \t]*\n(?:.*\n){0,4}?(globs|applyTo|paths|fileMatchPattern):/.test(body))
    throw new HoldfastError("invalid", "Its front matter has no closing ---, so its scope cannot be told.");
  // A rule that applies everywhere and has no title says what it is about only in its file's name.
  const name = posix
    .basename(source.path)
    .replace(/\..*/, "")
    .replace(/^\d+[-_]/, "")
    .replace(/[-_]/g, " ");
  const namesItsTool = /^(GEMINI|BUGBOT|REVIEW)$/.test(name);
  const title = namesItsTool || /^# /m.test(body.replace(/^```[^]*?^```/gm, "")) ? "" : capitalize(name);
  return rulesIn(source, fields, withoutImportLines(body), text, title);
}

function rulesIn(
  source: SourceFile,
  fields: Record<string, unknown>,
  markdown: string,
  text: string,
  title: string,
): Rule[] {
  const { condition, ...scope } = scopeOf(source, fields);
  const mode = /(?:^|\/)\.roo(?:\/)?rules-([\w-]+)/.exec(source.path)?.[1];
  let file: RuleText | undefined;
  return splitRules(markdown, title, mode ? `Only in Roo Code's ${mode} mode` : condition).flatMap((piece) => {
    const heading = withoutMarks(piece.heading);
    const withHeading = (rule: string) => (heading ? `${heading}:\n${rule}` : rule);
    const parts = splitLongRule(piece.text, Math.max(LONGEST_RULE - withHeading("").length, LONGEST_RULE / 2));
    let { line } = piece;
    return parts.map((rule, place) => {
      // A part can start with the lead-in of them all, which stands higher up.
      const own = place > 0 ? (file ??= new RuleText(text)).find(rule.replace(/^.*[:：]\n/, ""), line) : undefined;
      line = own && file ? file.lineAt(own.start) : line;
      return {
        line,
        type: inferType(heading, rule),
        content: withHeading(rule),
        ...(parts.length > 1 && { whole: withHeading(withoutMarks(piece.text)) }),
        priority: /\b(CRITICAL|IMPORTANT)\b/.test(rule) ? "important" : undefined,
        ...scope,
      };
    });
  });
}
