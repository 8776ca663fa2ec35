import { REWORDED, termsOf } from "../../analysis/rules/likeness";
import { replacements, rewritings } from "../../analysis/rules/rewrite";
import type { Rule } from "../../analysis/rules/rule";
import { HoldfastError } from "../../base/errors";
import { diceCoefficient } from "../../base/lists";
import { splitHeading } from "../../base/text/heading";
import { validate } from "../../base/validate";
import { contentSchema } from "../../model/memories/fields";
import { formatGuard, type Guard } from "../../model/memories/guard";
import type { KnownSource } from "../../ports/sources";
import type { CommitPorts, Ports } from "../../ports/workspace";
import { findMemory } from "../../read/memories/lookup";
import { importedAs, ruleId } from "../../read/sources/imported";
import { originAmong } from "../../read/sources/moved";
import { ruleFileOf } from "../../read/sources/rule-file";
import { commit } from "../../write/commit";
import { editSteps } from "../../write/memories/edit";
import { importRules } from "../import/rules";
import { followSources } from "./follow";
import { rulesOfText } from "./read";
import { retireRule } from "./settle";

export interface SourceEdit {
  path: string;
  line: number;
  guards: Guard[];
  /**
   * Absent if the rule cannot be mapped back exactly. `ruleId` is that of its new wording. `others` counts the rules
   * that change along with it, as they do when the words are those of a heading, a lead-in or a table's header.
   */
  change?: { before: string; after: string; ruleId?: string; others: number };
}

type EditPorts = CommitPorts & Ports<"memories" | "progress" | "proposals">;

/** The edit of its file that gives a followed rule new text or, without `content`, removes it. Nothing is written. */
export function planSourceEdit(
  workspace: Ports<"files" | "memories" | "proposals" | "records" | "sources">,
  { id, content }: { id: string; content?: string },
): { edit?: SourceEdit } {
  const { files, sources } = workspace;
  const memory = findMemory(workspace, id);
  const { path, line, followed } = ruleFileOf(workspace, memory) ?? {};
  const known = sources.all().find((source) => source.path === path);
  const before = path === undefined ? undefined : files.read(path);
  if (!known || !followed || line === undefined || before === undefined) return {};
  if (memory.status === "deprecated" || importedAs(workspace, memory.id)?.isOverridden) return {};

  const old = memory.content;
  const { heading, body } = splitHeading(old);
  const typed = content === undefined ? undefined : validate(contentSchema, content);
  // A text without a heading stays under the rule's own.
  const hasHeading = typed !== undefined && heading !== "" && typed.split("\n").length > body.split("\n").length;
  const isWhole = typed?.startsWith(`${heading}:\n`) === true || (hasHeading && splitHeading(typed).heading !== "");
  const wanted = typed === undefined || isWhole ? typed : old.slice(0, -body.length) + typed;

  const edit = editOf(workspace, { source: known, text: before, line }, old, wanted);
  // The headings of a moved rule are in the file that points to it.
  const origin = edit.change ? undefined : originAmong(files, sources.all(), known.path);
  const above = origin && editOf(workspace, { source: origin, text: files.read(origin.path) ?? "", line }, old, wanted);
  return { edit: { ...(above?.change ? above : edit), guards: memory.guards } };
}

function editOf(
  workspace: Ports<"files" | "sources">,
  { source, text: before, line }: { source: KnownSource; text: string; line: number },
  old: string,
  wanted?: string,
): Omit<SourceEdit, "guards"> {
  const { body } = splitHeading(old);
  const { rules, path: origin } = rulesOfText(workspace, source, before);
  // The editor's text can differ from the saved one, on which the memory's line is counted.
  const place = rules.findIndex((rule) => rule.content === old);
  const edit = { path: source.path, line: rules[place]?.line ?? line };
  if (place < 0 || wanted === old) return edit;
  // Replacing all of a rule loses its emphasis and its line breaks, so that is only for one that is written anew.
  const isNew = wanted === undefined || diceCoefficient(termsOf(body), termsOf(splitHeading(wanted).body)) < REWORDED;
  const attempts = [
    ...(wanted === undefined ? [] : [rewritings(before, edit.line, old, wanted)]),
    ...(isNew ? [replacements(before, edit.line, old, wanted && splitHeading(wanted).body)] : []),
  ];
  for (const texts of attempts)
    for (const after of texts) {
      const result = outcomeOf(rules, place, rulesOfText(workspace, source, after).rules, wanted);
      // Other rules may change only through words that stand above this one.
      const isAbove = before.split("\n", edit.line - 1).join("\n") !== after.split("\n", edit.line - 1).join("\n");
      if (!result || (result.others > 0 && !isAbove && !result.isSharedLine)) continue;
      const newId = result.content && ruleId(origin, result.content, 0);
      return { ...edit, change: { before, after, ruleId: newId, others: result.others } };
    }
  return edit;
}

/** Undefined unless the rule at `place` reads as wanted, and no other rule has come or gone. */
function outcomeOf(before: Rule[], place: number, after: Rule[], wanted?: string) {
  // The last item that is left in a list keeps its marker.
  const plain = (text = "") => text.replace(/^(- |1\. )/gm, "").replace(/\s+/g, " ");
  const expected = before.flatMap(({ content }, index) => (index === place ? (wanted ?? []) : content)).map(plain);
  const differing = after.filter(({ content }, index) => plain(content) !== expected[index]);
  const own = wanted === undefined ? undefined : after[place];
  if (after.length !== expected.length || (own && differing.includes(own))) return undefined;
  return {
    content: own?.content,
    others: differing.length,
    isSharedLine: own !== undefined && before[place]?.whole !== undefined,
  };
}

interface MadeEdit {
  id: string;
  path: string;
  /** Absent for a removal. */
  ruleId?: string;
  removeGuards?: string[];
  addGuards?: Guard[];
}

/**
 * Writes an edit that was made in the file to the journal, so that the new wording takes over from this very memory.
 * `undo` is what to record once the file has its old text again.
 */
export function recordSourceEdit(workspace: EditPorts, input: MadeEdit): { undo: MadeEdit } {
  const { id, path, ruleId: newId, removeGuards = [], addGuards } = input;
  const old = importedAs(workspace, id);
  const origin = originAmong(workspace.files, workspace.sources.all(), path)?.path ?? path;
  if (newId) importRules(workspace, { paths: [`./${origin}`], pair: { ruleId: newId, memoryId: id } });
  else if (old) retireRule(workspace, old.record);
  const successor = workspace.records.get(workspace.memories.currentVersions(id)[0]?.id ?? "");
  const dropped = successor?.guards.filter((guard) => removeGuards.includes(formatGuard(guard))) ?? [];
  if (successor) commit(workspace, editSteps([successor], { removeGuards: dropped, addGuards }));
  return { undo: { id: successor?.id ?? id, path, ruleId: ruleId(origin, old?.content ?? "", 0), addGuards: dropped } };
}

/** Gives a followed rule new text in its file. It refuses a file with unsaved changes, which would undo the edit. */
export function editInSource(workspace: EditPorts & Ports<"transfer">, input: { id: string; content: string }): void {
  const { files } = workspace;
  const { path = "", line = 1, change } = planSourceEdit(workspace, input).edit ?? {};
  if (!change)
    throw new HoldfastError("invalid", `This cannot be changed in ${path} by itself. Edit it there, at line ${line}.`);
  if (files.asSaved(() => files.read(path)) !== change.before)
    throw new HoldfastError("invalid", `${path} has unsaved changes. Save or undo them first.`);
  if (!workspace.transfer.replaceText(path, change))
    throw new HoldfastError(
      "invalid",
      `${path} is not UTF-8, so it was left as it is. Edit it there, at line ${line}.`,
    );
  followSources(workspace);
  recordSourceEdit(workspace, { id: input.id, path, ruleId: change.ruleId });
  followSources(workspace);
}
