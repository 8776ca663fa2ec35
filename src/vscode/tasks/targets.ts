import * as vscode from "vscode";
import { HoldfastError } from "../../core/base/errors";
import { describeWork } from "../../core/features/work/describe";
import type { Work } from "../../core/features/work/present";
import { withoutIcons } from "../prompts/escape";
import { prompts } from "../prompts/prompts";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { fieldOf, rootFor } from "../workspace/targets";

/** How a tree node or a link names a project, a milestone or a task. */
export interface WorkReference {
  root: string;
  workId: string;
}

export interface WorkTarget {
  root: Root;
  item: Work;
}

const TASK_ICONS: Record<Work["status"], [icon: string, colour?: string]> = {
  todo: ["circle-large-outline"],
  in_progress: ["play-circle"],
  on_hold: ["debug-pause"],
  blocked: ["circle-slash", "list.errorForeground"],
  waiting: ["eye", "list.warningForeground"],
  done: ["pass", "testing.iconPassed"],
  cancelled: ["close"],
};

export function workIcon({ kind, status }: Work): vscode.ThemeIcon {
  const [icon, colour] = kind === "task" ? TASK_ICONS[status] : [kind];
  return new vscode.ThemeIcon(icon, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export function workItem(item: Work) {
  const description = [item.current && "current", item.kind !== "task" && item.kind, describeWork(item)];
  return {
    label: withoutIcons(item.title),
    description: withoutIcons(description.filter(Boolean).join(", ")),
    iconPath: workIcon(item),
    item,
  };
}

/** What the argument names, else what the user picks. The current task is offered first. */
export async function workFor(
  services: Services,
  argument: unknown,
  placeHolder: string,
  only: (item: Work) => boolean,
): Promise<WorkTarget | undefined> {
  const root = await rootFor(services, argument);
  if (!root) return undefined;
  const id = fieldOf(argument, "workId");
  if (id !== undefined) return { root, item: (await root.call("getWork", { id })).item };
  const items = (await root.call("listWork", { includeClosed: true })).items.filter(only);
  if (items.length === 0) throw new HoldfastError("not-found", "There is no task that this applies to.");
  const sorted = items.sort((a, b) => Number(b.current ?? false) - Number(a.current ?? false));
  const picked = await prompts.pick(sorted.map(workItem), { placeHolder, matchOnDescription: true });
  return picked && { root, item: picked.item };
}
