import { VersionedCache } from "../../base/cache";
import { attempt, HoldfastError } from "../../base/errors";
import { groupBy, sum } from "../../base/lists";
import { AGENT_IDS, type AgentId } from "../../model/agents";
import type { Ports } from "../../ports/workspace";
import { movedSections, readWhole } from "../../read/sources/moved";
import { loadedAtStart } from "../../read/sources/readers";
import { findRuleFiles } from "../import/read-rules";
import { planSlim, type SlimPorts } from "./plan";
import { alwaysLoaded } from "./target";

export interface RuleCosts {
  /** The agents that load the same files in every conversation. */
  loaded: { agents: AgentId[]; files: string[]; tokens: number }[];
  /** Those files, the largest first, with the tokens that `slim` would take out of each, and whether it has moved any. */
  files: { path: string; tokens: number; saving: number; isSlimmed: boolean }[];
}

const knownCosts = new VersionedCache<string, RuleCosts["files"][number]>(100);

/** What the rule files cost in every conversation. */
export function ruleCosts(workspace: SlimPorts): RuleCosts {
  const { files, countTokens } = workspace;
  const costOf = (path: string) => {
    const text = files.read(path) ?? "";
    const plan = attempt(() => planSlim(workspace, { file: `./${path}` }));
    const isOwn = !(plan instanceof HoldfastError) && files.realPath(plan.file) === path;
    const isSlimmed = readWhole(files, path).included.length > 0;
    return { path, tokens: countTokens(text), saving: isOwn ? plan.tokensBefore - plan.tokensAfter : 0, isSlimmed };
  };
  const costs = alwaysLoaded(workspace).map((path) =>
    knownCosts.get(files.snapshot, `${path} ${files.stamp(path) ?? ""}`, () => costOf(path)),
  );
  const all = findRuleFiles(workspace).files.map(({ path }) => path);
  const byFiles = groupBy(AGENT_IDS, (agent) => loadedAtStart(files, agent, all).sort().join("\n"));
  const loaded = Array.from(byFiles, ([paths, agents]) => {
    const own = costs.filter(({ path }) => paths.split("\n").includes(path));
    return { agents, files: own.map(({ path }) => path), tokens: sum(own.map(({ tokens }) => tokens)) };
  });
  return { loaded: loaded.filter(({ tokens }) => tokens > 0).sort((a, b) => b.tokens - a.tokens), files: costs };
}

/** How many characters an agent is spared at its start, because sections have been moved. */
export function savedAtStart(workspace: Ports<"files" | "sources">, { agent }: { agent: AgentId }): number {
  const { files } = workspace;
  if (movedSections(workspace).length === 0) return 0;
  const loaded = loadedAtStart(
    files,
    agent,
    findRuleFiles(workspace).files.map(({ path }) => path),
  );
  return sum(loaded.map((path) => readWhole(files, path).text.length - (files.read(path) ?? "").length));
}
