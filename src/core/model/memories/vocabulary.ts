import { count } from "../../base/text/plain";

/** In the order that people need them: what must not be done comes first. */
export const MEMORY_TYPES = ["constraint", "gotcha", "decision", "style_rule", "learning"] as const;
export const STATUSES = ["candidate", "active", "stable", "deprecated"] as const;
export const PRIORITIES = ["normal", "important", "critical"] as const;

export type MemoryType = (typeof MEMORY_TYPES)[number];
export type Status = (typeof STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];

export const DEFAULT_PROJECT_ID = "0".repeat(32);

export function isWarning(type: MemoryType): boolean {
  return type === "constraint" || type === "gotcha";
}

/** Sorts the most important first. */
export function byPriority(a: { priority: Priority }, b: { priority: Priority }): number {
  return a.priority === b.priority ? 0 : PRIORITIES.indexOf(b.priority) - PRIORITIES.indexOf(a.priority);
}

export function highestOf(memories: { priority: Priority }[]): Priority {
  return PRIORITIES.findLast((priority) => memories.some((memory) => memory.priority === priority)) ?? "normal";
}

export function isAlwaysPrivate(namespace: string): boolean {
  return namespace.startsWith("user/");
}

/** A memory in `agent/<name>` is for that agent alone. */
export function isVisibleTo(namespace: string, agent?: string): boolean {
  return !namespace.startsWith("agent/") || namespace.toLowerCase() === namespaceOf(agent ?? "");
}

export function namespaceOf(agent: string): string {
  return `agent/${agent.toLowerCase().replace(/[\s/]+/g, "-")}`;
}

export function typeName(type: MemoryType): string {
  return type.replace("_", " ");
}

export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** "2 constraints, 1 gotcha". */
export function countByType(memories: { type: MemoryType }[]): string {
  return MEMORY_TYPES.map((type) => [type, memories.filter((memory) => memory.type === type).length] as const)
    .filter(([, amount]) => amount > 0)
    .map(([type, amount]) => count(amount, typeName(type)))
    .join(", ");
}
