import { isAlwaysPrivate, isWarning } from "../../model/memories/vocabulary";
import type { Applicable } from "./applicable";

export interface Section {
  kind: "warnings" | "others" | "module" | "project";
  title: string;
  memories: Applicable[];
}

/** A file's memories for display: its own warnings, the rest of its own, each module's, then the project-wide. */
export function sectionsOf(memories: Applicable[]): Section[] {
  const own = memories.filter(({ matched, named, isPinned }) => !isPinned && (matched.length > 0 || named));
  const contributed = memories.filter(({ scope, named, isPinned }) => isPinned ?? (scope === "module" && !named));
  const sections: Section[] = [
    { kind: "warnings", title: "Constraints and gotchas", memories: own.filter(({ type }) => isWarning(type)) },
    { kind: "others", title: "Good to know", memories: own.filter(({ type }) => !isWarning(type)) },
    ...[...new Set(contributed.map(({ module }) => module))].map((name): Section => ({
      kind: "module",
      title: `Module ${name ?? ""}`,
      memories: contributed.filter(({ module }) => module === name),
    })),
    ...["Project-wide", "Glossary", "Your profile"].map((title): Section => ({
      kind: "project",
      title,
      memories: memories.filter((memory) => memory.scope === "project" && !memory.named && titleOf(memory) === title),
    })),
  ];
  return sections.filter((section) => section.memories.length > 0);
}

/** Without the project-wide ones, which would put the same count on every file. */
export function particularTo(memories: Applicable[]): Applicable[] {
  return memories.filter(({ scope, named }) => scope !== "project" || named);
}

function titleOf({ namespace }: Applicable): string {
  return namespace === "glossary" ? "Glossary" : isAlwaysPrivate(namespace) ? "Your profile" : "Project-wide";
}
