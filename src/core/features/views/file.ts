import { isInFile } from "../../model/anchors/anchor";
import { countByType } from "../../model/memories/vocabulary";
import type { FollowPorts, Ports, PresentPorts } from "../../ports/workspace";
import { memoriesFor, type Applicable } from "../../read/applicable/applicable";
import { particularTo, sectionsOf } from "../../read/applicable/sections";
import { staleAnchors } from "../../read/memories/describe";

// What the use cases in this folder return stays small however large the store is, so that it can cross to the editor's own thread.

const MOST_IN_A_SECTION = 50;
const MOST_ROWS = 300;
/** Those that hover on their own lines or word would be missed there, so more of them are kept. */
const MOST_HOVERING = 300;

export interface FileView {
  /** The most important first. */
  memories: Applicable[];
  /** `total` also counts those that were left out. */
  sections: { title: string; ids: string[]; total: number }[];
  /** Of all that are not project-wide. `byType` reads "2 constraints, 1 gotcha". */
  particular: { total: number; stale: number; byType: string };
  projectWide: number;
}

/** The first of the memories that apply to a file, and how many there are in all. */
export function viewFile(
  workspace: PresentPorts & FollowPorts & Ports<"currentTask" | "modules" | "work">,
  { file }: { file?: string },
): FileView {
  const { memories } = memoriesFor(workspace, { file });
  const all = sectionsOf(memories);
  const room = Math.max(1, Math.min(MOST_IN_A_SECTION, Math.floor(MOST_ROWS / all.length)));
  const sections = all.map(({ title, memories: members }) => ({
    title,
    ids: members.slice(0, room).map(({ id }) => id),
    total: members.length,
  }));
  const hovering = [
    ...memories.filter(({ matched }) => matched.some(isInFile)).slice(0, MOST_HOVERING),
    ...memories.filter(({ namespace }) => namespace === "glossary").slice(0, MOST_HOVERING),
  ];
  const kept = new Set([...sections.flatMap(({ ids }) => ids), ...hovering.map(({ id }) => id)]);
  const particular = particularTo(memories);
  return {
    memories: memories.filter(({ id }) => kept.has(id)),
    sections,
    particular: {
      total: particular.length,
      stale: particular.filter((memory) => staleAnchors(memory).length > 0).length,
      byType: countByType(particular),
    },
    projectWide: memories.length - particular.length,
  };
}
