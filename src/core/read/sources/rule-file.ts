import { warningKey } from "../../model/memories/fields";
import type { RuleFile, StoredMemory } from "../../model/memories/memory";
import type { Ports } from "../../ports/workspace";

/** The warning that a copied rule no longer reads as in its file. */
export const DRIFT = warningKey("drift");

/** Where an imported memory stands in its file now. Undefined if the file is gone. */
export function ruleFileOf(
  workspace: Ports<"records" | "sources">,
  { id, provenance, status }: StoredMemory,
): RuleFile | undefined {
  const { file: path, tool } = provenance;
  const state = path === undefined || tool === undefined ? undefined : workspace.sources.states().get(path);
  if (path === undefined || !state || state.standing === "gone") return undefined;
  const isCurrent = status !== "deprecated";
  const held = isCurrent && state.held.includes(id);
  const drifted =
    held || (isCurrent && state.drifted.includes(id) && !workspace.records.get(id)?.accepted.includes(DRIFT));
  const followed = workspace.sources.all().some((source) => source.followed && source.path === path);
  const holder = state.moved[id] ?? path;
  const line = workspace.sources.states().get(holder)?.lines[id];
  return { path: holder, line, followed, ...(drifted && { drifted }), ...(held && { held }) };
}
