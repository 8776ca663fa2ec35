import * as z from "zod";
import { filterSchema } from "../../model/memories/filter";
import type { Memory } from "../../model/memories/memory";
import { presentFollowed } from "../memories/present";
import { validate } from "../../base/validate";
import type { Workspace } from "../../ports/workspace";
import { findHits, foundBy } from "./hybrid";
import { bestMatches, countMatches, reasonOf } from "../relevance/matches";

const inputSchema = filterSchema.extend({
  query: z.string(),
  limit: z.int("must be a whole number").min(1, "must be at least 1").default(10),
});

export interface Result extends Memory {
  score: number;
  foundBy: ("words" | "meaning")[];
  reasons: string[];
}

export function searchMemories(
  workspace: Workspace,
  input: z.input<typeof inputSchema>,
): { memories: Result[]; total: number } {
  const { query, limit, ...filter } = validate(inputSchema, input);
  const { hits } = findHits(workspace.meaning, "memories", workspace.store.index(filter), query);
  const memories = bestMatches(workspace, hits, filter, limit).map((match) => ({
    ...presentFollowed(workspace, match.memory),
    score: Number(match.score.toPrecision(4)),
    foundBy: foundBy(match),
    reasons: [reasonOf(match)],
  }));
  return { memories, total: memories.length < limit ? memories.length : countMatches(workspace, hits, filter) };
}
