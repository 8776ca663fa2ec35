import { commit, type Step } from "../changes/commit";
import { hashContent } from "../memories/fields";
import type { Workspace } from "../workspace";

/** Something for a person to decide. */
export interface ReviewItem {
  /** A proposal's own id. For the rest it changes when the choices do, so a choice made on an old list is refused. */
  id: string;
  kind: "proposal" | "concurrent-edit" | "dispute" | "cycle" | "conflict";
  memoryId?: string;
  /** The memory or module that it is about. */
  subject: string;
  summary: string;
  /** Who made a proposal. */
  agent?: string;
  thread?: string;
  choices: Choice[];
}

export interface Choice {
  label: string;
  detail: string;
}

export interface OpenItem extends ReviewItem {
  choices: (Choice & { take: (workspace: Workspace) => unknown })[];
}

export function itemId(...parts: string[]): string {
  return hashContent(parts.join(" ")).slice(0, 32);
}

/** The steps of a choice repeat text that is in their journal already. */
export function writing(steps: () => Step[]): OpenItem["choices"][number]["take"] {
  return (workspace) => commit(workspace, steps(), { allowSecret: true });
}
