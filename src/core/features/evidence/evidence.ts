import * as z from "zod";
import type { Chunk } from "../../analysis/chunks";
import { HoldfastError } from "../../base/errors";
import { distinct } from "../../base/lists";
import { validate } from "../../base/validate";
import type { EvidenceFiles } from "../../ports/evidence";
import type { Ports, Workspace } from "../../ports/workspace";
import { clearMatchTest } from "../../read/relevance/clearness";
import { describeHit, findHits, foundBy } from "../../read/search/hybrid";
import { ChunkIndex } from "./chunk-index";

// Evidence is long material, such as notes or logs, that the user adds by path. It is read from disk, and never copied
// to a journal.

export interface Evidence extends Chunk {
  /** Relative to the workspace, or absolute. */
  path: string;
  score: number;
  foundBy: ("words" | "meaning")[];
  reasons: string[];
}

const searchSchema = z.object({
  query: z.string(),
  limit: z.int("must be a whole number").min(1, "must be at least 1").default(10),
  /** Leaves out what only shares a word with a long question. */
  onlyClear: z.boolean().optional(),
});

const indexes = new WeakMap<EvidenceFiles, ChunkIndex>();

/** The paths are absolute. Either all are added, or none. */
export function addEvidence(workspace: Ports<"evidence" | "progress">, { paths }: { paths: string[] }) {
  const { evidence } = workspace;
  for (const [done, path] of paths.entries()) {
    workspace.progress("reading sources", done, paths.length);
    const { files, skipped } = readSource(evidence, path);
    if (files === 0)
      throw new HoldfastError("invalid", `${path} gives no text. ${skipped[0]?.reason ?? "No file is there."}`);
  }
  for (const path of paths) evidence.add(path);
  return listEvidence(workspace);
}

export function removeEvidence(workspace: Ports<"evidence">, { paths }: { paths: string[] }) {
  const { evidence } = workspace;
  const unknown = paths.find((path) => !evidence.sources().includes(evidence.nameOf(path)));
  if (unknown !== undefined) throw new HoldfastError("not-found", `${unknown} was not added as evidence.`);
  for (const path of paths) evidence.remove(path);
  return listEvidence(workspace);
}

export function listEvidence({ evidence }: Ports<"evidence">) {
  return { sources: evidence.sources().map((path) => ({ path, ...readSource(evidence, path) })) };
}

function readSource(evidence: EvidenceFiles, source: string) {
  const all = evidence.filesIn(source);
  const skipped = all.flatMap((file) => {
    const text = file.read();
    return typeof text === "string" ? [] : [{ path: file.path, reason: text.message }];
  });
  return { files: all.length - skipped.length, skipped };
}

export function searchEvidence(
  workspace: Ports<"evidence" | "meaning">,
  input: z.input<typeof searchSchema>,
): { evidence: Evidence[] } {
  const { query, limit, onlyClear } = validate(searchSchema, input);
  const index = indexOfEvidence(workspace);
  const { concepts, hits } = findHits(workspace.meaning, "evidence", index, query);
  const ranked = (onlyClear ? hits.filter(clearMatchTest(concepts)) : hits).all().sort((a, b) => b.score - a.score);
  const found = ranked.flatMap((hit) => {
    const chunk = index.chunks[hit.document];
    return chunk ? [{ hit, chunk }] : [];
  });
  // Logs repeat themselves, so equal chunks are given once.
  const best = distinct(found, ({ chunk }) => chunk.hash).slice(0, limit);
  return {
    evidence: best.map(({ hit, chunk: { path, startLine, endLine, text } }) => ({
      ...{ path, startLine, endLine, text },
      score: Number(hit.score.toPrecision(4)),
      foundBy: foundBy(hit),
      reasons: [describeHit(hit)],
    })),
  };
}

export function indexOfEvidence({ evidence }: Pick<Workspace, "evidence">): ChunkIndex {
  const files = distinct(
    evidence.sources().flatMap((source) => evidence.filesIn(source)),
    ({ path }) => path,
  );
  const known = indexes.get(evidence);
  const index = known?.isOf(files) ? known : new ChunkIndex(files, known);
  indexes.set(evidence, index);
  return index;
}

export function placeOfEvidence({ path, startLine, endLine }: Evidence): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
}
