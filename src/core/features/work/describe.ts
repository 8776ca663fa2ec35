import { oneLine } from "../../base/text/plain";
import { shortId } from "../../model/memories/vocabulary";
import type { Detailed, Work } from "./present";

export function statusName(status: Work["status"]): string {
  return status === "todo" ? "to do" : status.replace("_", " ");
}

/** "IMPLEMENT, blocked, important". Every front end shows these words. */
export function describeWork({
  kind,
  stage,
  status,
  priority = "normal",
  targetDate,
  drafts = 0,
  private: isPrivate,
}: Work): string {
  const isClosed = status === "done" || status === "cancelled";
  const facts = [
    !isClosed && stage,
    status !== "in_progress" && (status === "waiting" ? "waits for a person" : statusName(status)),
    priority !== "normal" && priority,
    targetDate && `due ${targetDate}`,
    isPrivate && "private",
    kind === "task" && drafts > 0 && status !== "waiting" && "an agent's work is not approved yet",
  ];
  return facts.filter(Boolean).join(", ");
}

/** What happened, without the entry's own text. */
export function describeActivity({
  event,
  stage,
  status,
  memory = "",
  author,
  agent,
  draft,
  retired,
}: Detailed["activity"][number]): string {
  const place = status === "done" ? "done" : (stage ?? "");
  const acts = {
    create: "created it",
    edit: `set it to ${[stage, status && statusName(status)].filter(Boolean).join(", ")}`,
    note: "noted",
    plan: "wrote a plan",
    advance: `advanced it to ${place}`,
    approve: `approved it, on to ${place}`,
    return: `sent it back to ${place}`,
    memory: `recorded memory ${shortId(memory)}${retired ? " (retired since)" : ""}`,
  };
  return `${oneLine(agent ?? author, 60)} ${acts[event]}${draft && agent ? " (not approved yet)" : ""}`;
}
