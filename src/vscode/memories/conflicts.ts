import * as vscode from "vscode";
import { oneLine } from "../../core/base/text/plain";
import { describeSurprise } from "../../core/render/outcome";
import type { Outcome } from "../../core/write/proposals/propose";
import { withoutIcons } from "../prompts/escape";
import { prompts } from "../prompts/prompts";

/** The user is not asked about a memory that is less similar than this. */
const MIN_SIMILARITY_TO_ASK = 0.75;

export interface Decision {
  /** The memory that the new one replaces. */
  supersede?: string;
  /** To pass on to the write. */
  options: { conflictThreshold?: number; keepBoth?: boolean };
}

/** Tries a write, and asks before it stores anything that may contradict or repeat. Undefined means cancel. */
export async function askAboutRelations(
  tryWrite: (options: { dryRun: true; allowSecret: true; conflictThreshold?: number }) => Promise<Outcome>,
  canSupersede = false,
): Promise<Decision | undefined> {
  const conflictThreshold = thresholdSetting();
  const outcome = await tryWrite({ dryRun: true, allowSecret: true, conflictThreshold });
  const { conflicts, similar, mergedWith } = outcome;
  if (mergedWith) {
    const question = {
      severity: "warning",
      text: "Merge the two memories?",
      detail: describeSurprise(outcome, false),
    } as const;
    if (!(await prompts.dialog(question, "Merge"))) return undefined;
  }
  const related =
    conflicts.length > 0
      ? conflicts
      : canSupersede
        ? similar.filter(({ score }) => score >= MIN_SIMILARITY_TO_ASK)
        : [];
  const [first] = related;
  if (!first) return { options: { conflictThreshold } };

  const items: (vscode.QuickPickItem & { decision?: Decision })[] = [
    ...(canSupersede ? related : []).map(({ id, content, reason }) => ({
      label: `$(arrow-swap) Supersede “${withoutIcons(content)}”`,
      description: "and keep its anchors",
      detail: withoutIcons(reason),
      decision: { supersede: id, options: { conflictThreshold } },
    })),
    {
      label: "$(files) Keep both",
      detail: canSupersede
        ? "Both hold, and you are not asked again"
        : withoutIcons(`Beside “${oneLine(first.content, 60)}”: ${first.reason}`),
      decision: { options: { conflictThreshold, keepBoth: true } },
    },
    { label: "$(close) Cancel", detail: "Store nothing" },
  ];
  const title = `This may ${conflicts.length > 0 ? "contradict" : "repeat"} another memory`;
  return (await prompts.pick(items, { title, placeHolder: "What should happen?", ignoreFocusOut: true }))?.decision;
}

export function thresholdSetting(): number | undefined {
  return vscode.workspace.getConfiguration("holdfast").get<number>("conflictThreshold");
}
