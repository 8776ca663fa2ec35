import { fenced, toInlineMarkdown, toMarkdown } from "../../base/text/markdown";
import { capitalize, count, oneLine } from "../../base/text/plain";
import type { CheckedAnchor, CheckResult } from "../../features/check/check";
import { formatAnchor, isInFile, isStale } from "../../model/anchors/anchor";
import { shortId, typeName } from "../../model/memories/vocabulary";
import { marksOf } from "../../read/memories/describe";
import { indent, renderMemory } from "./memory";

const FILES_SHOWN = 5;

export function renderCheck(result: CheckResult): string {
  const anchors = result.anchors.map((anchor) => {
    const body = [`${shortId(anchor.memoryId)}  ${oneLine(anchor.content, 100)}`, anchor.diff]
      .filter(Boolean)
      .join("\n");
    return `${anchor.state.padEnd(8)} ${placeOf(anchor)}\n${indent(body)}`;
  });
  const memories = result.memories?.map((memory) => renderMemory(memory, filesOf(memory.files))) ?? [];
  const heading = memories.length > 0 ? ["Constraints and gotchas on the files that were touched:"] : [];
  return [...anchors, ...heading, ...memories, summaryOf(result)].join("\n\n");
}

export function renderCheckAsMarkdown(result: CheckResult): string {
  const stale = result.anchors
    .filter(isStale)
    .flatMap((anchor) => [
      `**${capitalize(anchor.state)}:** ${toInlineMarkdown(placeOf(anchor))} (${shortId(anchor.memoryId)})`,
      toMarkdown(anchor.content),
      ...(anchor.diff ? [fenced(anchor.diff, "diff")] : []),
    ]);
  const memories = (result.memories ?? []).flatMap((memory) => [
    `**${capitalize([typeName(memory.type), ...marksOf(memory)].join(", "))}** on ${toInlineMarkdown(filesOf(memory.files))} (${shortId(memory.id)})`,
    toMarkdown(memory.content),
  ]);
  const section = (title: string, blocks: string[]) => (blocks.length > 0 ? [`### ${title}`, ...blocks] : []);
  return [
    "## Holdfast",
    summaryOf(result),
    ...section("Are these still true?", stale),
    ...section("Constraints and gotchas on these files", memories),
  ].join("\n\n");
}

function placeOf(anchor: CheckedAnchor): string {
  const now = formatAnchor(anchor);
  if (anchor.state === "missing") return isInFile(anchor) ? anchor.was : `${anchor.was} (no such files)`;
  if (now !== anchor.was) return `${anchor.was} → ${now}`;
  return anchor.symbol === undefined ? now : `${now} (line ${anchor.startLine ?? 1})`;
}

function filesOf(files: string[]): string {
  return `${files.slice(0, FILES_SHOWN).join(", ")}${files.length > FILES_SHOWN ? ` and ${files.length - FILES_SHOWN} more` : ""}`;
}

function summaryOf({ anchors, fixed }: CheckResult): string {
  if (anchors.length === 0) return "Every anchor is fresh.";
  const amount = (state: string) => anchors.filter((anchor) => anchor.state === state).length;
  const counts = ["changed", "missing", "moved"].filter(amount).map((state) => `${amount(state)} ${state}`);
  return [
    `Anchors: ${counts.join(", ")}.`,
    fixed ? `Recorded ${count(fixed, "move")}.` : amount("moved") > 0 && "`holdfast check --fix` records the moves.",
    anchors.some(isStale) && "Verify, supersede or deprecate the memories whose code changed or went.",
  ]
    .filter(Boolean)
    .join(" ");
}
