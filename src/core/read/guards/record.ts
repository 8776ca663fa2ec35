import { groupBy, sum } from "../../base/lists";
import { count } from "../../base/text/plain";
import { DAY } from "../../base/time";
import { type HookRecordLine, RECORD_DAYS, STOPPED_ACTIONS, type StoppedAction } from "../../model/hook-record";
import { type Guard, shownGuard } from "../../model/memories/guard-kinds";
import type { Ports } from "../../ports/workspace";

const PERIODS = { week: 7, month: RECORD_DAYS } as const;
export type Period = keyof typeof PERIODS;

const CHARACTERS_IN_A_TOKEN = 4;
/** Fewer waivers than this say nothing of a guard. */
const MIN_WAIVERS = 3;
const ACTION_WORDS: Record<StoppedAction, [string, string]> = {
  edit: ["edit", "edits"],
  command: ["command", "commands"],
  commit: ["commit or push", "commits or pushes"],
  stop: ["stop", "stops"],
};

/** What one memory's guards have done. */
export interface GuardRecord {
  memoryId: string;
  /** Absent once the memory is deleted or forgotten. */
  content?: string;
  guards: Guard[];
  stopped: number;
  actions: Partial<Record<StoppedAction, number>>;
  /** After a stop, the agent waived the guard, or left it broken, or did neither in that conversation and so `fixed` it. */
  fixed: number;
  /** It includes the waivers that came before any stop. */
  waived: number;
  left: number;
  isMostlyWaived: boolean;
}

export interface Report {
  period: Period;
  /** The conversations in which a hook had something to say. */
  conversations: number;
  /** An estimate, from their length. */
  tokens: number;
  /** Those that `slim` kept out of these conversations, estimated likewise. */
  tokensSaved: number;
  /** The busiest first. */
  guards: GuardRecord[];
}

/** What hooks have done for this user in the last week or month. A memory's earlier wordings count as it. */
export function report(
  workspace: Ports<"activity" | "memories" | "now">,
  { period = "week" }: { period?: Period },
): Report {
  const { memories } = workspace;
  const lines = workspace.activity.hookRecord(workspace.now().getTime() - PERIODS[period] * DAY);
  const events = lines.flatMap((line) =>
    (["stopped", "waived", "left"] as const).flatMap((what) =>
      (line[what] ?? []).map((id) => ({ what, line, memoryId: memories.currentVersions(id)[0]?.id ?? id })),
    ),
  );
  const guards = Array.from(
    groupBy(events, ({ memoryId }) => memoryId),
    ([memoryId, own]): GuardRecord => {
      const memory = memories.get(memoryId);
      return { memoryId, content: memory?.content, guards: memory?.guards.map(shownGuard) ?? [], ...countsOf(own) };
    },
  );
  return {
    period,
    conversations: new Set(lines.map(({ session }) => session)).size,
    tokens: Math.round(sum(lines.map(({ characters = 0 }) => characters)) / CHARACTERS_IN_A_TOKEN),
    tokensSaved: Math.round(sum(lines.map(({ saved = 0 }) => saved)) / CHARACTERS_IN_A_TOKEN),
    guards: guards.sort((a, b) => b.stopped + b.waived - a.stopped - a.waived),
  };
}

function countsOf(events: { what: "stopped" | "waived" | "left"; line: HookRecordLine }[]) {
  const counts = { stopped: 0, fixed: 0, waived: 0, left: 0 };
  const actions: GuardRecord["actions"] = {};
  for (const inSession of groupBy(events, ({ line }) => line.session).values()) {
    for (const [place, { what, line }] of inSession.entries()) {
      counts[what]++;
      if (what !== "stopped") continue;
      if (line.action) actions[line.action] = (actions[line.action] ?? 0) + 1;
      if ((inSession[place + 1]?.what ?? "stopped") === "stopped") counts.fixed++;
    }
  }
  return { ...counts, actions, isMostlyWaived: counts.waived >= MIN_WAIVERS && counts.waived > counts.fixed };
}

/** "Stopped 3 edits: 2 fixed, 1 waived." Every front end shows these words. */
export function describeRecord({ actions, fixed, waived, left, isMostlyWaived }: GuardRecord): string {
  const stops = STOPPED_ACTIONS.flatMap((action) => {
    const amount = actions[action] ?? 0;
    return amount > 0 ? `${amount} ${ACTION_WORDS[action][Number(amount > 1)] ?? ""}` : [];
  });
  const outcomes = [fixed > 0 && `${fixed} fixed`, waived > 0 && `${waived} waived`, left > 0 && `${left} left broken`];
  const advice = isMostlyWaived ? " It is mostly waived: narrow it, or take it off." : "";
  return `Stopped ${stops.join(" and ") || "nothing"}: ${outcomes.filter(Boolean).join(", ")}.${advice}`;
}

/** "In the last week guards stopped agents 4 times, and hooks sent about 1,200 tokens in 3 conversations." */
export function describeReport({ period, conversations, tokens, tokensSaved, guards }: Report): string {
  if (conversations === 0) return `No hook has had anything to say in the last ${period}.`;
  const stops = count(sum(guards.map(({ stopped }) => stopped)), "time");
  const saved = tokensSaved > 0 ? ` Slimming kept about ${count(tokensSaved, "token")} out of them.` : "";
  return `In the last ${period} guards stopped an agent ${stops}, and hooks sent about ${count(tokens, "token")} in ${count(conversations, "conversation")}.${saved}`;
}
