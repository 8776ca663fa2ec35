import { groupBy } from "../../base/lists";
import { trailOf } from "../../base/text/heading";
import { isInFile } from "../../model/anchors/anchor";
import { isAboutCommands } from "../../model/memories/guard-kinds";
import { countByType, isAlwaysPrivate } from "../../model/memories/vocabulary";
import { workspacePath } from "../../read/anchors/workspace-path";
import { type Applicable, type Applying, type FilePorts, rankedFor } from "../../read/applicable/applicable";
import { symbolsOf } from "../../read/applicable/hover";
import { mayBeStale } from "../../read/memories/describe";
import { Cut } from "../../read/relevance/cut";
import { hasEvidence, withoutRepeats } from "../../read/relevance/evidence";
import { withExceptions } from "../../read/relevance/exceptions";
import { NEARNESS } from "../../read/relevance/order";
import { TreeTies } from "../../read/relevance/ties";

// The use cases in this folder cap what they return, because their results are copied to the extension host's thread.

const MAX_LEADING = 6;
const MAX_IN_A_GROUP = 100;
/** A source with no more rules than this is not divided by heading. */
const MAX_UNDIVIDED = 8;
/** For each way in which a memory can hover. */
const MAX_HOVERING = 300;

/** Memories that are folded away together: those of a rule file, of one of its headings, or of a module. */
export interface FileGroup {
  title: string;
  isRuleFile?: boolean;
  total: number;
  stale: number;
  headings: FileGroup[];
}

export interface FileView {
  /** Those that lead, and those that can hover, best first. */
  memories: Applicable[];
  /** The few that matter most here. `byType` reads "2 constraints, 1 gotcha". */
  leading: { ids: string[]; byType: string };
  /** All the others. */
  groups: FileGroup[];
  others: number;
  /** Of those that are tied to the file. */
  stale: number;
}

export function viewFile(workspace: FilePorts, { file }: { file?: string }): FileView {
  const { all, tied, leading, others } = divide(workspace, file);
  const text = file === undefined ? "" : (workspace.files.read(workspacePath(workspace.files, file)) ?? "");
  const canHover = [
    (memory: Applicable) => symbolsOf(memory).some((name) => text.includes(name)),
    ({ matched }: Applicable) => matched.some(isInFile),
    ({ matched }: Applicable) => matched.length > 0,
    ({ namespace }: Applicable) => namespace === "glossary",
  ];
  const kept = new Set([...leading, ...canHover.flatMap((test) => all.filter(test).slice(0, MAX_HOVERING))]);
  const groupOf = (title: string, members: Applicable[]): FileGroup => ({
    title,
    total: members.length,
    stale: members.filter(mayBeStale).length,
    headings: [],
  });
  const groups = Array.from(groupBy(others, sourceOf), ([title, members]) => {
    const isRuleFile = members[0]?.ruleFile?.path === title;
    const byHeading = isRuleFile && members.length > MAX_UNDIVIDED ? [...groupBy(members, headingOf)] : [];
    const headings = byHeading.length > 1 ? byHeading.map((entry) => groupOf(...entry)) : [];
    return { ...groupOf(title, members), isRuleFile, headings };
  });
  return {
    memories: all.filter((memory) => kept.has(memory)),
    leading: { ids: leading.map(({ id }) => id), byType: countByType(leading) },
    groups,
    others: others.length,
    stale: tied.filter(mayBeStale).length,
  };
}

/** The best of one of a file's groups. */
export function viewFileGroup(
  workspace: FilePorts,
  { file, source, heading }: { file?: string; source: string; heading?: string },
): { memories: Applicable[] } {
  const members = divide(workspace, file).others.filter(
    (memory) => sourceOf(memory) === source && (heading === undefined || headingOf(memory) === heading),
  );
  return { memories: members.slice(0, MAX_IN_A_GROUP) };
}

/** A memory leads only with evidence, unless it is critical, or has an anchor and a guard on edits. */
function divide(workspace: FilePorts, file?: string) {
  const ties = new TreeTies(workspace);
  const ranked = rankedFor(workspace, { file }, ties);
  const all = ranked.map(({ memory }) => memory);
  const isChecked = ({ memory, nearness }: Applying) =>
    !memory.guards.every(isAboutCommands) && nearness !== NEARNESS.project;
  const tied = withoutRepeats(
    ranked.filter((entry) => entry.memory.priority === "critical" || isChecked(entry) || hasEvidence(entry, ties)),
    ties,
  );
  const critical = tied.filter(({ memory }) => memory.priority === "critical");
  // What an edit will be checked against must not be crowded out by rules that only name the file.
  const checked = tied.filter(isChecked);
  const cut = new Cut<Applicable>(MAX_LEADING);
  for (const { memory } of [...critical, ...checked.slice(0, MAX_LEADING / 2), ...tied]) {
    if (cut.room === 0) break;
    cut.take(withExceptions(workspace, memory, all).flatMap((id) => all.find((each) => each.id === id) ?? []));
  }
  const [leading, others] = [all.filter(({ id }) => cut.has(id)), all.filter(({ id }) => !cut.has(id))];
  return { all: [...leading, ...others], tied: tied.map(({ memory }) => memory), leading, others };
}

function sourceOf({ ruleFile, scope, module, isPinned, namespace }: Applicable): string {
  if (isPinned ?? scope === "module") return `Module ${module ?? ""}`;
  if (ruleFile) return ruleFile.path;
  if (scope !== "project") return "More for this file";
  return namespace === "glossary" ? "Glossary" : isAlwaysPrivate(namespace) ? "Your profile" : "Project-wide";
}

function headingOf({ content }: Applicable): string {
  return trailOf(content).parts.at(-1) ?? "Without a heading";
}
