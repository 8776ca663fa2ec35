import type { Work } from "./present";

export type TaskAction = "approve" | "sendBack" | "advance" | "start" | "note" | "discard";

/** What a person can do to a task as it stands, the likeliest first. */
export function actionsOn({ kind, status, needsReview, drafts = 0, current }: Work): TaskAction[] {
  if (kind !== "task") return [];
  const isOpen = status !== "done" && status !== "cancelled";
  const possible: [TaskAction, boolean | undefined][] = [
    ["approve", needsReview === true || drafts > 0],
    ["sendBack", needsReview],
    ["advance", isOpen && !needsReview],
    ["start", isOpen && !current],
    ["note", true],
    ["discard", drafts > 0],
  ];
  return possible.flatMap(([action, isPossible]) => (isPossible ? [action] : []));
}
