import type { Workspace } from "../../ports/workspace";
import { assemblePack } from "../packs/assemble";
import type { Pack } from "../packs/pack";

const MAX_OMITTED = 200;

type PackInput = Parameters<typeof assemblePack>[1] & {
  /** Of the memories that were left out, only the first are given whole. `omitted` still names them all. */
  brief?: boolean;
};

export function viewPack(workspace: Workspace, { brief, ...input }: PackInput): Pack {
  const pack = assemblePack(workspace, input);
  if (!brief) return pack;
  const kept = new Set([...pack.included, ...pack.omitted.slice(0, MAX_OMITTED)].map(({ id }) => id));
  return { ...pack, memories: pack.memories.filter(({ id }) => kept.has(id)) };
}
