import type { Item } from "../core/model/hook-events";
import type { HookFolder } from "../host/agents/hook-folder";
import type { Answer } from "./event";
import { sessionName } from "./session-log";

/** Adds an answer to the personal record, unless it says nothing. */
export function record(folder: HookFolder, session: string, answer: Answer): void {
  const { context = "", denial = "", sendBack = "", record: { action, saved = 0, ...lists } = {} } = answer;
  const characters = context.length + denial.length + sendBack.length;
  const filled = Object.entries(lists).filter(([, ids]) => ids.length > 0);
  if (characters + saved + filled.length === 0) return;
  const line = {
    time: Date.now(),
    session: sessionName(session),
    characters,
    action,
    saved: saved || undefined,
    ...Object.fromEntries(filled),
  };
  folder.record(line);
}

export function idsOf(...lists: Item[][]): string[] {
  return [...new Set(lists.flat().flatMap(({ memoryId }) => memoryId ?? []))];
}
