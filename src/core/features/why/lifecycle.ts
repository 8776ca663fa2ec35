import { age, count, localTime } from "../../base/text/plain";
import type { Memory, StoredMemory } from "../../model/memories/memory";
import { BANDS, daysUnverified, HALF_LIFE_DAYS, VERIFYING } from "../../model/memories/status";
import { shortId } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";
import { expiryOf } from "../../read/memories/expiry";
import type { HistoryItem } from "../../read/memories/history";

/** Decay is mentioned once it has taken about a tenth. */
const NOTICEABLE_DAYS = 55;

/** Why a memory has its status and its confidence, and what would change them. */
export function explainStatus(
  workspace: Ports<"activity" | "now">,
  stored: StoredMemory,
  memory: Memory,
  history: HistoryItem[],
) {
  if (memory.status === "deprecated" || memory.proposal) return [whyInactive(memory)];
  const uses = workspace.activity.uses(memory.id);
  return [
    expiry(workspace, memory),
    memory.expired ? undefined : status(stored, memory, history, uses),
    confidence(memory, history),
    decay(memory, workspace.now()),
  ].filter((sentence) => sentence !== undefined);
}

function whyInactive({ proposal, supersededBy, current }: Memory): string {
  if (proposal?.state === "waiting") return "It is a proposal. It applies to nothing until a person approves it.";
  if (proposal) return `It is a proposal that was ${proposal.state}.`;
  if (!supersededBy) return "It was deprecated, so it applies to nothing.";
  return `It was superseded, so it applies to nothing.${current ? ` ${shortId(current)} holds now.` : ""}`;
}

function status(stored: StoredMemory, memory: Memory, history: HistoryItem[], uses: number): string {
  const used = `you have used it ${count(uses, "time")}`;
  const setter = history.findLast(({ differences }) => differences.some(({ field }) => field === "status"));
  const act = setter?.action === "edited" ? "promoted" : setter?.action === "created" ? "wrote" : setter?.action;
  const cause =
    stored.status === memory.status
      ? `${setter?.author ?? "someone"} ${act === "added again" ? "added" : (act ?? "wrote")} it`
      : `${used} and its confidence is high enough`;
  if (memory.status === "stable") return `It is stable, because ${cause}.`;
  const next = memory.status === "candidate" ? "active" : "stable";
  const path = `It becomes ${next} if promoted, or at confidence ${BANDS[next].confidence} with ${BANDS[next].uses} uses; ${used}.`;
  return `${next === "active" ? "It is a candidate, so it applies to nothing yet" : `It is active, because ${cause}`}. ${path}`;
}

function confidence(memory: Memory, history: HistoryItem[]): string {
  const writes = history.flatMap(({ action, author = "someone", differences }) => {
    const value = differences.find(({ field }) => field === "confidence")?.after;
    return typeof value === "number" ? [{ action, author, value }] : [];
  });
  const start = writes.findLastIndex(({ action }) => action !== "verified");
  const [base, raises] = [writes[start], writes.length - start - 1];
  const origin =
    base?.action === "edited" ? `${base.author} set it to ${base.value}` : `it started at ${base?.value ?? 0}`;
  if (raises > 0)
    return `Its confidence is ${memory.confidence}: ${origin}, and rose with ${count(raises, "verification")}.`;
  const since = base?.action === "edited" ? `as ${base.author} set it` : "as it started";
  const { gain, ceiling } = VERIFYING;
  const path = memory.confidence < ceiling ? ` Each verification adds ${gain}, up to ${ceiling}.` : "";
  return `Its confidence is ${memory.confidence}, ${since}.${path}`;
}

function decay(memory: Memory, now: Date): string | undefined {
  const days = daysUnverified(memory, now);
  if (days < NOTICEABLE_DAYS) return undefined;
  const since = `It was ${memory.lastVerified ? "last verified" : "written"} ${age(memory.lastVerified ?? memory.createdAt, now)}`;
  const effect =
    memory.priority === "critical"
      ? "but it is critical, so it keeps its rank"
      : `so in ranking its confidence counts as ${memory.weight.toFixed(2)}`;
  return `${since}, ${effect}.${days >= HALF_LIFE_DAYS ? " It is due to be verified." : ""}`;
}

function expiry(workspace: Ports<"activity">, memory: Memory): string | undefined {
  const { time, limit } = expiryOf(workspace, memory) ?? {};
  if (time === undefined) return undefined;
  const rule =
    limit === "age"
      ? `${count(memory.ttl?.maxAgeDays ?? 0, "day")} after it was written or last verified`
      : `after ${count(memory.ttl?.maxIdleDays ?? 0, "day")} unchanged and unseen`;
  const day =
    new Date(time).getFullYear() < 10_000 ? ` on ${localTime(new Date(time).toISOString()).slice(0, 10)},` : "";
  return memory.expired
    ? `It expired${day} ${rule}, and applies to nothing. Verifying renews it.`
    : `It will expire${day} ${rule}.`;
}
