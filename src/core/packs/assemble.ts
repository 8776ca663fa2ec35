import * as z from "zod";
import { countUses } from "../lifecycle/expiry";
import { typeSchema } from "../memories/fields";
import { fileReadBy } from "../rules/readers";
import { validate } from "../validate";
import type { Workspace } from "../workspace";
import { candidatesFor, type Candidate } from "./candidates";
import { DEFAULT_BUDGET } from "./explain";
import { entryOf, headingOf, renderPack, TITLE } from "./render";

/** No entry is shorter, so a budget bounds how many answers are worth ranking. */
const LEAST_ENTRY_TOKENS = 8;

const inputSchema = z.object({
  files: z.array(z.string()).optional(),
  question: z.string().optional(),
  stage: z.string().optional(),
  modules: z.array(z.string()).optional(),
  budget: z.int("must be a whole number of tokens").min(1, "must be at least 1").default(DEFAULT_BUDGET),
  selection: z.object({ file: z.string(), startLine: z.int(), endLine: z.int() }).optional(),
  types: z.array(typeSchema).optional(),
  /** It reaches no model, so it counts as no use. */
  preview: z.boolean().optional(),
  reader: z.string().optional(),
  from: z.string().optional(),
});

export interface Pack {
  markdown: string;
  /** In the o200k encoding. Never more than the budget. */
  tokens: number;
  included: { id: string; reason: string }[];
  omitted: { id: string; reason: string }[];
  /** The included and the omitted memories themselves, for a front end that shows them. */
  memories: Candidate[];
}

/** Fits what is relevant into a budget. A memory that does not fit is skipped, never cut, and does not stop the rest. */
export function assemblePack(workspace: Workspace, input: z.input<typeof inputSchema>): Pack {
  const { budget, preview, types: wanted, ...request } = validate(inputSchema, input);
  const { candidates, nearMisses } = candidatesFor(workspace, request, 20 + Math.ceil(budget / LEAST_ENTRY_TOKENS));
  const chosen: Candidate[] = [];
  const omitted: Pack["omitted"] = [];
  const headings = new Set<string>();
  let room = budget;
  for (const memory of candidates.filter(({ type }) => wanted?.includes(type) ?? true)) {
    const text =
      (chosen.length === 0 ? TITLE : "") + (headings.has(headingOf(memory)) ? "" : headingOf(memory)) + entryOf(memory);
    // Each word is at least one token, which spares counting what plainly cannot fit.
    const objection = objectionTo(workspace, memory, request.reader);
    const tokens = objection || (text.match(/\S+/g)?.length ?? 0) > room ? Infinity : workspace.countTokens(text);
    if (tokens <= room) {
      room -= tokens;
      headings.add(headingOf(memory));
      chosen.push(memory);
    } else omitted.push({ id: memory.id, reason: objection ?? `does not fit in the ${room} tokens left` });
  }

  // Tokens can merge or split where two parts meet, so the whole has the last word.
  let markdown = renderPack(chosen);
  while (markdown !== "" && workspace.countTokens(markdown) > budget) {
    omitted.unshift({ id: chosen.pop()?.id ?? "", reason: "does not fit in the budget" });
    markdown = renderPack(chosen);
  }
  omitted.push(...nearMisses.map(({ id, reasons }) => ({ id, reason: `only ${reasons.join()} in the question` })));
  if (!preview) countUses(workspace, chosen);
  const included = chosen.map(({ id, reasons }) => ({ id, reason: reasons.join("; ") }));
  return {
    markdown,
    tokens: markdown === "" ? 0 : workspace.countTokens(markdown),
    included,
    omitted,
    memories: [...candidates, ...nearMisses],
  };
}

function objectionTo(workspace: Workspace, memory: Candidate, reader = ""): string | undefined {
  if (memory.status === "candidate") return "is a candidate, which applies to nothing yet";
  const file = fileReadBy(workspace, reader, memory);
  return file && `is in ${file}, which ${reader} reads by itself`;
}
