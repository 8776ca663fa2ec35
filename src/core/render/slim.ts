import { count, oneLine, withCommas } from "../base/text/plain";
import type { RuleCosts } from "../features/slim/costs";
import type { PlannedSection, SlimPlan } from "../features/slim/plan";
import { AGENT_NAMES } from "../model/agents";

const PLACES_SHOWN = 6;

export function renderSlimPlan(plan: SlimPlan): string {
  const rows = plan.sections.map((section) => {
    const { number, moves, tokens, title, path } = section;
    const first = `${String(number).padStart(3)}  ${moves ? "moves" : "stays"} ${withCommas(tokens).padStart(6)}  ${oneLine(title, 70)}`;
    const indent = `\n${" ".repeat(19)}`;
    return moves
      ? `${first}${indent}${describeChoice(section)}${indent}to ${path ?? ""}`
      : `${first}  (${oneLine(section.reason)})`;
  });
  const importing = !plan.isImported && plan.changes.length > 0 ? ` It is imported first.` : "";
  return [
    ...(rows.length > 0 ? ["  #        tokens  section", ...rows, ""] : []),
    describeEffect(plan) + importing,
  ].join("\n");
}

/** "for src/api/, as its heading names it" */
export function describeChoice({ moves, scope, reason }: PlannedSection): string {
  const more = scope.length > PLACES_SHOWN ? ` and ${scope.length - PLACES_SHOWN} more` : "";
  return oneLine(moves ? `for ${scope.slice(0, PLACES_SHOWN).join(", ")}${more}, as ${reason}` : `stays, as ${reason}`);
}

export function describeEffect({ file, changes, sections, tokensBefore, tokensAfter }: SlimPlan): string {
  if (changes.length === 0)
    return sections.length > 0 ? `Nothing would move out of ${file}.` : `${file} has no moved sections.`;
  const moved = `${count(changes.length - 1, "section")} ${changes[1]?.after === undefined ? "put back" : "moved"}`;
  return `${file}: from ${withCommas(tokensBefore)} to ${count(tokensAfter, "token")}, with ${moved}.`;
}

/** A sentence for each group of agents, and one for each file that is worth slimming. */
export function describeCosts({ loaded, files }: RuleCosts): { loaded: string[]; savings: string[] } {
  const list = new Intl.ListFormat("en-GB");
  return {
    loaded: loaded.map(({ agents, files: paths, tokens }) => {
      const who = `${list.format(agents.map((agent) => AGENT_NAMES[agent]))} ${agents.length > 1 ? "load" : "loads"}`;
      const what =
        paths.length > 3 ? `${paths.slice(0, 2).join(", ")} and ${paths.length - 2} more files` : list.format(paths);
      return oneLine(`${who} ${count(tokens, "token")} in every conversation: ${what}.`);
    }),
    savings: files.flatMap(({ path, saving }) =>
      saving > 0 ? oneLine(`Slimming ${path} would save ${count(saving, "token")}.`) : [],
    ),
  };
}
