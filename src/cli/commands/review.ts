import type { Command } from "@commander-js/extra-typings";
import { count, oneLine } from "../../core/base/text/plain";
import { groupsOf } from "../../core/features/review/groups";
import type { ReviewItem } from "../../core/features/review/item";
import { shortId } from "../../core/model/memories/vocabulary";
import { indent } from "../../core/render/terminal/memory";
import type { Invocation, Program } from "../invocation";
import { allowSecretOption, collect, detailsOf, PRIORITY_NAMES, thresholdOption, toNumber, TYPES } from "../options";
import { renderMemories, renderWritten } from "../render";
import { addSuggestCommand } from "./suggest";

const SHOWN_IN_GROUP = 10;

export function addReviewCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Review:");

  addSuggestCommand(program, cli);

  const review = program
    .command("review")
    .description("list what needs a person")
    .option("--all", `show more than ${SHOWN_IN_GROUP} of each kind`)
    .addOption(thresholdOption())
    .action(({ all, conflictThreshold }) =>
      cli.run(
        "listReview",
        { conflictThreshold },
        ({ items, uncompared }) =>
          renderReview(items, all ? Infinity : SHOWN_IN_GROUP) +
          (uncompared
            ? `\n\n${uncompared} memories are still to be compared with the rest. "holdfast consolidate" does that.`
            : ""),
      ),
    );
  review
    .command("settle")
    .description("take one of an item's choices")
    .argument("<item>", "the item's id")
    .argument("<choice>", "the choice's number", toNumber)
    .option("--comment <text>", "for a choice that needs one")
    .action((id, choice, { comment }) =>
      cli.run("settle", { id, choice, comment }, ({ item }) => {
        const { label = "", supersedes = [] } = item.choices[choice - 1] ?? {};
        const undoing = supersedes.map((loser) => `To undo it: holdfast reinstate ${shortId(loser)}`);
        return [`Settled: ${oneLine(label, 200)}`, ...undoing].join("\n");
      }),
    );

  review
    .command("settle-all")
    .description("take the same choice for every item of a group")
    .argument("<group>", "the start of the group's title")
    .argument("<choice>", "the start of the choice's words")
    .option("--comment <text>", "for a choice that needs one")
    .action((group, choice, { comment }) =>
      cli.run("settleGroup", { group, choice, comment }, ({ settled, left, ...named }) => {
        const rest = left.length > 0 ? ` ${count(left.length, "item")} must be settled one by one.` : "";
        return `Settled ${count(settled.length, "item")} under "${oneLine(named.group)}": ${oneLine(named.choice, 200)}.${rest}`;
      }),
    );

  withSelection(program.command("approve"))
    .description("make proposals into memories; one at a time can be edited as it is approved")
    .option("--content <content>", "approve this text instead")
    .option("--type <type>", TYPES)
    .option("--priority <priority>", PRIORITY_NAMES)
    .option("--anchor <anchor>", "add an anchor (repeatable)", collect)
    .option("--remove-anchor <anchor>", "take an anchor off (repeatable)", collect)
    .option("--remove-guard <guard>", 'take a guard off: its pattern, or "protect" (repeatable)', collect)
    .option("--private", "keep it out of git")
    .addOption(allowSecretOption())
    .action((ids, { from: byAgent, thread: inThread, allowSecret, removeAnchor, removeGuard, ...options }) => {
      const edits = { ...detailsOf(options), removeAnchors: removeAnchor, removeGuards: removeGuard };
      return cli.run("approveProposals", { ids, byAgent, inThread, allowSecret, edits }, ({ memories, warning = [] }) =>
        memories
          .map((memory) => renderWritten("Approved", { memory, conflicts: [], similar: [] }))
          .concat(warning)
          .join("\n\n"),
      );
    });

  withSelection(program.command("reject"))
    .description("turn proposals down, so that they do not come back")
    .option("--reason <reason>", "what an agent is told if it proposes one again")
    .action((ids, { from: byAgent, thread: inThread, reason }) =>
      cli.run("rejectProposals", { ids, byAgent, inThread, reason }, ({ memories }) =>
        renderMemories(memories, "Rejected"),
      ),
    );
}

function withSelection(command: Command) {
  return command
    .argument("[id...]")
    .option("--from <agent>", "every waiting proposal of this agent")
    .option("--thread <id>", "every waiting proposal of this thread");
}

function renderReview(items: ReviewItem[], most: number): string {
  if (items.length === 0) return "Nothing to review.";
  const sections = groupsOf(items).map(({ title, items: members }) => {
    const rest = members.length > most ? [`${count(members.length - most, "more item")}; --all shows them.`] : [];
    const blocks = [...members.slice(0, most).map(renderItem), ...rest];
    return `${oneLine(title)} (${members.length})\n${indent(blocks.join("\n"))}`;
  });
  const hints = [
    items.some(({ kind }) => kind === "proposal") &&
      "Proposals: holdfast why <id> shows one; holdfast approve or reject takes ids, --from <agent> or --thread <id>.",
    items.some(({ kind }) => kind === "task") && "Tasks: holdfast task show <id> shows the plan and the feed.",
    items.some(({ kind }) => kind !== "proposal") &&
      "To take a numbered choice: holdfast review settle <item> <choice>",
    groupsOf(items).some((group) => group.items.length > 1 && group.items[0]?.kind !== "proposal") &&
      'For a whole group, by the first words of each: holdfast review settle-all "<group>" "<choice>"',
  ];
  return [...sections, hints.filter(Boolean).join("\n")].join("\n\n");
}

function renderItem({ id, kind, taskId, subject, summary, choices }: ReviewItem): string {
  const numbered = choices.flatMap(({ label, detail, warning }, index) => [
    `${index + 1}. ${oneLine(label)}  (${oneLine(detail)})`,
    ...(warning === undefined ? [] : [`   ${oneLine(warning)}`]),
  ]);
  const task = kind === "task" && taskId ? ` (task ${shortId(taskId)})` : "";
  const lines = [`${oneLine(summary)}${task}.`, ...(kind === "proposal" ? [] : numbered)];
  return `${shortId(id)}  ${oneLine(subject, kind === "proposal" ? 400 : 100)}\n${indent(lines.join("\n"))}`;
}
