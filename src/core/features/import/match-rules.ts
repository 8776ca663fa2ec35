import type { Rule } from "../../analysis/rules/rule";
import { wordsOf } from "../../analysis/words/words";
import { attempt, HoldfastError } from "../../base/errors";
import { diceCoefficient, distinct } from "../../base/lists";
import { splitHeading } from "../../base/text/heading";
import { validate } from "../../base/validate";
import type { StoredAnchor } from "../../model/anchors/anchor";
import { credentialIn } from "../../model/changes/credentials";
import { isCurrent, isRetired, type MemoryRecord } from "../../model/fold/memory-record";
import { contentSchema } from "../../model/memories/fields";
import type { Ports } from "../../ports/workspace";
import { parseAnchor } from "../../read/anchors/parse";
import { captureIfThere } from "../../read/following/capture";
import { coreTextOf, type Imported, importedAs, placeKey, ruleId } from "../../read/sources/imported";
import { enforceAnchorLimit } from "../../write/memories/details";
import type { ReadFile, Reading } from "./read-rules";

/** The share of their words that two rules must have in common for one to be the other reworded. */
const SAME_RULE = 0.5;
/** Less will do for a rule that has the other's place: the same heading, and the same line. */
const SAME_PLACE = 0.25;

/** A rule in a file, and what the store has of it. */
export interface Matched extends Omit<Rule, "anchors"> {
  id: string;
  file: ReadFile;
  anchors: StoredAnchor[];
  /** It was imported as it reads now. */
  known?: Imported;
  /** It was imported in other words, or from a file that has gone. */
  earlier?: Imported;
}

/** Pairs the rules in the files with those that were imported before. `gone` are the ones left over. */
export function matchRules(
  workspace: Ports<"files" | "memories" | "progress" | "records">,
  reading: Reading,
  allowSecret = false,
) {
  const refused: Reading["skipped"] = [];
  const captured = new Map<string, StoredAnchor>();
  const rules = reading.files.flatMap((file, done) => {
    workspace.progress("matching files", done, reading.files.length);
    const matched = file.rules.flatMap((rule) => {
      const result = attempt(() => identify(workspace, file, rule, allowSecret, captured));
      if (!(result instanceof HoldfastError)) return result ?? [];
      refused.push({ path: file.path, reason: `line ${rule.line}: ${result.message}` });
      return [];
    });
    return distinct(matched, ({ id }) => id);
  });

  const present = new Set(rules.map(({ id }) => id));

  const absent = workspace.records
    .importedRules()
    .filter(({ id, path }) => !present.has(id) && reading.covers(path))
    .flatMap(({ id }) => importedAs(workspace, id) ?? [])
    .filter(({ record, isOverridden }) =>
      isOverridden ? !leadsToLaterWording(workspace, record) : !isRetired(record),
    );
  const gone = new Set(absent);
  const read = new Set(reading.files.map(({ path }) => path));
  const pairs = rules
    .filter(({ known }) => !known)
    .flatMap((rule) =>
      absent
        .map((old) => ({ rule, old, score: similarity(rule, old, !read.has(old.record.provenance.file ?? "")) }))
        .filter(({ score }) => score > 0),
    );
  for (const { rule, old } of pairs.sort((a, b) => b.score - a.score))
    if (!rule.earlier && gone.delete(old)) rule.earlier = old;
  return {
    rules,
    refused,
    overridden: absent.filter(({ isOverridden }) => isOverridden),
    gone: [...gone].filter(({ record, isOverridden }) => !isOverridden && isCurrent(record)),
  };
}

/** A person changed the rule, and has since taken the file's text again. */
function leadsToLaterWording(workspace: Ports<"memories" | "records">, record: MemoryRecord): boolean {
  return (
    isRetired(record) &&
    workspace.memories
      .currentVersions(record.id)
      .some(({ id }) =>
        workspace.records.predecessors(id).some(({ change, reason }) => change.source.kind === "import" && reason),
      )
  );
}

function identify(
  workspace: Ports<"files" | "records">,
  file: ReadFile,
  rule: Rule,
  allowSecret: boolean,
  captured: Map<string, StoredAnchor>,
): Matched | undefined {
  const content = validate(contentSchema, rule.content);
  const found = allowSecret || file.isPrivate ? undefined : credentialIn(content);
  // A person has shared this very text already.
  const credential = found && !workspace.records.get(ruleId(file.path, content, 0)) ? found : undefined;
  if (credential) throw new HoldfastError("credential", `It looks like it holds ${credential}.`);
  enforceAnchorLimit(rule.anchors.length);
  const anchors = rule.anchors.map((input) => {
    const key = JSON.stringify(input);
    const anchor = captured.get(key) ?? captureIfThere(workspace, parseAnchor(workspace.files, input));
    captured.set(key, anchor);
    return anchor;
  });
  const isWanted = rule.status !== "deprecated" && file.successors.length === 0;
  for (let round = 0; ; round++) {
    const id = ruleId(file.path, content, round);
    if (workspace.records.forgottenIds().has(id)) return undefined;
    const known = importedAs(workspace, id);
    const hasReturned =
      known &&
      !known.isOverridden &&
      isRetired(known.record) &&
      (isWanted || workspace.records.get(ruleId(file.path, content, round + 1)));
    // A record that another one superseded stays so, also when it is imported without that one.
    const isBySuccessor = known?.record.supersessions.some(
      ({ by }) => workspace.records.get(by)?.provenance.file !== file.path && file.tool === "adr",
    );
    if (!hasReturned || isBySuccessor)
      return { ...rule, id, file, content, anchors: distinct(anchors, placeKey), known };
  }
}

function similarity(rule: Matched, old: Imported, isFileGone: boolean): number {
  const { file, line } = old.record.provenance;

  // A private rule cannot supersede a shared memory, since that would share its text.
  if (rule.file.isPrivate && old.record.journal === "shared" && !old.isOverridden) return 0;
  if (rule.content === old.content) return 3;
  const [before, after] = [partsOf(old, file ?? ""), partsOf(rule, rule.file.path)];
  if (before.essence === after.essence) return file === rule.file.path ? 2.5 : 2;
  if (file !== rule.file.path && (!isFileGone || rule.file.tool === "adr")) return 0;
  if (rule.file.tool === "adr") return 2;
  const share = diceCoefficient(before.terms, after.terms);
  const hasHeading = before.heading === after.heading;
  const least = file !== rule.file.path || !hasHeading ? 0.7 : line === rule.line ? SAME_PLACE : SAME_RULE;
  return share >= least ? share + Number(hasHeading) / 10 : 0;
}

const parts = new WeakMap<object, { heading: string; essence: string; terms: Set<string> }>();

function partsOf(rule: { content: string }, path: string) {
  let found = parts.get(rule);
  if (!found) {
    const { heading, body } = splitHeading(rule.content);
    parts.set(
      rule,
      (found = {
        heading,
        essence: coreTextOf(rule.content, path),
        terms: new Set(wordsOf(body).flatMap(({ kind, term }) => (kind === "stop" ? [] : [term]))),
      }),
    );
  }
  return found;
}
