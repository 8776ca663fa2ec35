import { isPointer } from "../../analysis/rules/pointers";
import { splitHeading } from "../../base/text/heading";
import { oneLine } from "../../base/text/plain";
import type { ChangeHeader, Step } from "../../model/changes/change";
import { provenanceOf } from "../../model/fold/memory-record";
import type { KnownSource, SourceState } from "../../ports/sources";
import type { Ports } from "../../ports/workspace";
import { coreTextKey, type Imported } from "../../read/sources/imported";
import { readWhole } from "../../read/sources/moved";
import { hasAdditions } from "../import/former-rule";
import { planRules, type RulePlan } from "../import/plan-rules";
import { removal } from "../import/rule-steps";
import { readKnownSources } from "./read";
import { replacementsFor } from "./replacements";

type Finding = Omit<SourceState, "key">;

/** How some rule files differ from the journal, and the steps that would make the store match them. */
export function compareSources(
  workspace: Ports<"files" | "git" | "memories" | "progress" | "records" | "sources">,
  sources: KnownSource[],
  header?: ChangeHeader,
): { steps: Step[]; states: Map<string, Finding> } {
  if (sources.length === 0) return { steps: [], states: new Map() };
  const reading = readKnownSources(workspace, sources);
  const plan = planRules(workspace, reading, header ? provenanceOf(header) : {});
  const isRead = new Set(reading.files.map(({ path }) => path));
  const states = new Map(
    sources.map(({ path }): [string, Finding] => [path, findingOf(isRead.has(path) ? "same" : "gone")]),
  );
  const isFollowed = sources.some(({ followed }) => followed);
  notePresentRules(states, plan, isFollowed);
  for (const { record } of plan.overridden)
    Object.assign(states.get(record.provenance.file ?? "") ?? {}, { hasLostOverride: true });

  // When a whole file is gone, its memories stay.
  const absent = plan.gone.filter(({ record }) => isRead.has(record.provenance.file ?? ""));
  const fateOf = ({ record }: Imported) =>
    !isFollowed || plan.troubled.has(record.provenance.file ?? "")
      ? "drifted"
      : record.guards.length > 0
        ? "held"
        : "removed";
  const ended = [...absent.filter(({ record }) => !isPointer(record.fields.content)), ...plan.held];
  for (const old of ended) markChanged(states, old.record.provenance.file)?.[fateOf(old)].push(old.record.id);
  for (const { record } of plan.copied) markChanged(states, record.provenance.file);
  const waiting = ended.filter((old) => fateOf(old) !== "drifted" && hasAdditions(old));
  for (const [{ record }, found] of replacementsFor(waiting, plan))
    states.get(record.provenance.file ?? "")?.replacements.push(...found);
  // A rule that cannot be taken may be the new wording of one that seems removed.
  for (const { path, reason } of plan.skipped.filter((each) => plan.troubled.has(each.path)).toReversed())
    if (markChanged(states, path))
      Object.assign(states.get(path) ?? {}, { problem: `Part of it is left out: ${reason}` });
  for (const { path, reason } of reading.skipped)
    states.set(path, { ...findingOf("changed"), problem: reason, drifted: absentFrom(workspace, path) });
  for (const [path, state] of states) if (workspace.files.kindOf(path) !== "file") state.standing = "gone";
  const removals = absent.filter((old) => fateOf(old) === "removed").map(removal);
  return { steps: [...plan.groups.flat(), ...removals], states };
}

function findingOf(standing: Finding["standing"]): Finding {
  return { standing, lines: {}, moved: {}, drifted: [], removed: [], held: [], replacements: [], bothChanged: [] };
}

/** Notes the line of each rule that the files hold, and how it differs from its memory. */
function notePresentRules(states: Map<string, Finding>, plan: RulePlan, isFollowed: boolean): void {
  const [taken, unticked] = [plan.taken, plan.unticked].map((rules) => new Set(rules.map(({ id }) => id)));
  const retiring = new Set(
    plan.groups.flat().flatMap(({ operation }) => (/supersede|deprecate/.test(operation.op) ? operation.id : [])),
  );
  for (const { id, file, line, moved, content, whole, known, earlier } of plan.rules) {
    const state = states.get(file.path);
    if (!state) continue;
    const old = earlier?.record;
    const lines = (moved ? states.get(moved.path) : state)?.lines ?? {};
    for (const each of old?.provenance.file === file.path ? [id, old.id] : [id]) {
      if (each === id || !(each in lines)) lines[each] = moved?.line ?? line;
      if (moved) state.moved[each] = moved.path;
    }
    if (taken?.has(id)) markChanged(states, file.path);
    const oldState =
      old && taken?.has(id) ? markChanged(states, old.provenance.file) : states.get(old?.provenance.file ?? "");
    const isReworded = old && coreTextKey(old.id) !== coreTextKey(id) && earlier.content !== whole;

    if (known && !isFollowed && retiring.has(id)) state.drifted.push(id);
    else if (isReworded && !earlier.isOverridden && (!isFollowed || unticked?.has(id))) oldState?.drifted.push(old.id);
    else if (isReworded && earlier.isOverridden && isFollowed)
      state.bothChanged.push({ id: old.id, ruleId: id, content });
  }
}

/** Returns the file's state, unless the file is gone. */
function markChanged(states: Map<string, Finding>, path = ""): Finding | undefined {
  const state = states.get(path);
  if (state?.standing === "same") state.standing = "changed";
  return state?.standing === "changed" ? state : undefined;
}

/** For a file that cannot be split into rules: its memories whose first words are not in its text. */
function absentFrom({ files, records }: Ports<"files" | "records">, path: string): string[] {
  const text = oneLine(readWhole(files, path).text);
  const isInText = (id: string) =>
    text.includes(oneLine(splitHeading(records.get(id)?.fields.content ?? "").body.split("\n")[0] ?? "").slice(0, 60));
  return records.importedRules().flatMap((rule) => (rule.path === path && !isInText(rule.id) ? rule.id : []));
}
