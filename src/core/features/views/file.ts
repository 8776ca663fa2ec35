import { isInFile } from "../../model/anchors/anchor";
import { countByType } from "../../model/memories/vocabulary";
import type { FollowPorts, Ports, PresentPorts } from "../../ports/workspace";
import { workspacePath } from "../../read/anchors/workspace-path";
import { type Applicable, memoriesFor } from "../../read/applicable/applicable";
import { symbolsOf } from "../../read/applicable/hover";
import { particularTo, sectionsOf } from "../../read/applicable/sections";
import { mayBeStale } from "../../read/memories/describe";

// The use cases in this folder cap what they return, because their results are copied to the extension host's thread.

const MAX_IN_A_SECTION = 50;
const MAX_ROWS = 300;
/** Memories on lines, symbols or glossary terms are needed for hovers, so more of them are kept. */
const MAX_HOVERING = 300;

export interface FileView {
  /** The most important first. */
  memories: Applicable[];
  /** `total` also counts those that were left out. */
  sections: { title: string; ids: string[]; total: number }[];
  /** Of all that are not project-wide. `byType` reads "2 constraints, 1 gotcha". */
  particular: { total: number; stale: number; byType: string };
  projectWide: number;
}

/** The top memories that apply to a file, and how many there are in all. */
export function viewFile(
  workspace: PresentPorts & FollowPorts & Ports<"currentTask" | "modules" | "work">,
  { file }: { file?: string },
): FileView {
  const { memories } = memoriesFor(workspace, { file });
  const all = sectionsOf(memories);
  const room = Math.max(1, Math.min(MAX_IN_A_SECTION, Math.floor(MAX_ROWS / all.length)));
  const sections = all.map(({ title, memories: members }) => ({
    title,
    ids: members.slice(0, room).map(({ id }) => id),
    total: members.length,
  }));
  const text = file === undefined ? "" : (workspace.files.read(workspacePath(workspace.files, file)) ?? "");
  const hovering = [
    ...memories.filter((memory) => symbolsOf(memory).some((name) => text.includes(name))).slice(0, MAX_HOVERING),
    ...memories.filter(({ matched }) => matched.some(isInFile)).slice(0, MAX_HOVERING),
    ...memories.filter(({ namespace }) => namespace === "glossary").slice(0, MAX_HOVERING),
  ];
  const kept = new Set([...sections.flatMap(({ ids }) => ids), ...hovering.map(({ id }) => id)]);
  const particular = particularTo(memories);
  return {
    memories: memories.filter(({ id }) => kept.has(id)),
    sections,
    particular: {
      total: particular.length,
      stale: particular.filter((memory) => mayBeStale(memory)).length,
      byType: countByType(particular),
    },
    projectWide: memories.length - particular.length,
  };
}
