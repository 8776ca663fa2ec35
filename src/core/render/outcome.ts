import { oneLine } from "../base/text/plain";
import { shortId, typeName } from "../model/memories/vocabulary";
import type { Outcome } from "../write/proposals/propose";

/** What became of an agent's write, unless it was simply made. */
export function describeOutcome({ proposal, memory }: Outcome): string | undefined {
  if (!proposal) return undefined;
  const id = shortId(proposal.id);
  const verdict = memory.proposal?.verdict ? `, saying ${JSON.stringify(oneLine(memory.proposal.verdict, 300))}` : "";
  if (proposal.state === "rejected")
    return `Not stored: a person rejected this as proposal ${id}${verdict}. Do not propose it again.`;
  const subject = memory.proposal
    ? "It"
    : `The team has this text already, as ${shortId(memory.id)}. What you add to it`;
  const standing = proposal.repeated ? "was proposed already" : "is proposed";
  return [
    `${subject} ${standing} as ${id}, and waits for a person's review. Until it is approved, nothing changes for the team.`,
    proposal.repeated && "To give it other details, update that proposal.",
    proposal.caution && `Note that ${proposal.caution}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a write did, or would do, that its author may not expect. */
export function describeSurprise(
  { memory, mergedWith, staysProjectWide, duplicate }: Outcome & { duplicate?: boolean },
  isDone = true,
): string | undefined {
  if (staysProjectWide) return "It is project-wide already, and stays so. To narrow it, update it with an anchor.";
  if (duplicate && memory.ruleFile?.followed)
    return `It is a rule of ${oneLine(memory.ruleFile.path)}. If it is removed there, Review offers to keep it.`;
  if (!mergedWith) return undefined;
  const other = `The ${typeName(mergedWith.type)} ${shortId(mergedWith.id)} has this text already`;
  return isDone
    ? `${other}, so the two are now one memory: the ${typeName(memory.type)} ${shortId(memory.id)}.`
    : `${other}, so the two would be merged into one memory.`;
}
