import * as vscode from "vscode";
import type { Memory } from "../../core/model/memories/memory";
import type { MemoryType } from "../../core/model/memories/vocabulary";
import { mayBeStale } from "../../core/read/memories/describe";

export const TYPE_ICONS: Record<MemoryType, string> = {
  constraint: "shield",
  gotcha: "zap",
  decision: "milestone",
  style_rule: "symbol-ruler",
  learning: "mortar-board",
};

const PRIORITY_COLORS = { normal: undefined, important: "charts.yellow", critical: "charts.red" };

/** A narrow view cuts the words off, so the icon alone must show that a memory is not simply current. */
export function iconOf(memory: Memory): vscode.ThemeIcon {
  const icon = (id: string, color?: string) =>
    new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);
  if (memory.status === "deprecated" || memory.expired) return icon("archive", "disabledForeground");
  if (mayBeStale(memory)) return icon("warning", "list.warningForeground");
  if (memory.disputedWith.length + memory.conflictsWith.length > 0)
    return icon("git-compare", "list.warningForeground");
  return icon(TYPE_ICONS[memory.type], PRIORITY_COLORS[memory.priority]);
}
