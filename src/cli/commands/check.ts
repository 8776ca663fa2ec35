import { Option } from "@commander-js/extra-typings";
import { formatAnchor, isInFile, isStale } from "../../core/model/anchors/anchor";
import type { CheckedAnchor, CheckResult } from "../../core/features/check/check";
import { marksOf } from "../../core/read/memories/describe";
import { shortId, typeName } from "../../core/model/memories/vocabulary";
import { fenced, toInlineMarkdown, toMarkdown } from "../../core/base/text/markdown";
import { capitalize, count, oneLine } from "../../core/base/text/plain";
import type { Invocation, Program } from "../invocation";
import { indent, renderMemory } from "../../core/render/terminal/memory";

const FILES_SHOWN = 5;

export function addCheckCommand(program: Program, cli: Invocation): void {
  program
    .command("check")
    .description("find anchors whose code has moved, changed or gone; exits 1 if any changed or went")
    .option("--since <revision>", "look only at what this branch touched, and list the constraints and gotchas on it")
    .option("--fix", "record the anchors that moved")
    .addOption(
      new Option("--format <format>", "markdown is for a pull request, and holds nothing private")
        .choices(["text", "markdown"])
        .default("text"),
    )
    .action(({ format, ...options }) =>
      cli.run(
        "check",
        { ...options, sharedOnly: format === "markdown" },
        format === "markdown" ? renderMarkdown : renderText,
        {
          found: ({ anchors }) => anchors.some(isStale),
        },
      ),
    );
}

function renderText(result: CheckResult): string {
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

function renderMarkdown(result: CheckResult): string {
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
