import { assemblePack, type Pack } from "../packs/assemble";
import { DEFAULT_BUDGET, summarizePack } from "../packs/explain";
import type { Workspace } from "../workspace";

const MOST_OMITTED = 200;

export interface PackView extends Pack {
  omittedInAll: number;
  summary: string;
}

type PackInput = Parameters<typeof assemblePack>[1] & {
  /** Keeps the id and the reason of each memory that was left out, for a caller that counts them by reason. */
  everyReason?: boolean;
};

/** A pack with only the first of what was left out of it. */
export function viewPack(workspace: Workspace, { everyReason, ...input }: PackInput): PackView {
  const pack = assemblePack(workspace, input);
  const omitted = pack.omitted.slice(0, MOST_OMITTED);
  const kept = new Set([...pack.included, ...omitted].map(({ id }) => id));
  return {
    ...pack,
    omitted: everyReason ? pack.omitted : omitted,
    memories: pack.memories.filter(({ id }) => kept.has(id)),
    omittedInAll: pack.omitted.length,
    summary: summarizePack(pack, input.budget ?? DEFAULT_BUDGET),
  };
}
