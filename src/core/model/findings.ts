import * as z from "zod";

/** What comparing the memories with each other has found. It holds no text, and can always be worked out again. */
export const findingsSchema = z.object({
  /** Raised when the comparison changes. */
  version: z.literal(2),
  /** The threshold of whoever compared last. */
  threshold: z.number(),
  /** One mark for each version of a memory that has been compared. */
  compared: z.array(z.string()),
  conflicts: z.array(z.tuple([z.string(), z.string(), z.number()])),
  repeats: z.array(z.tuple([z.string(), z.string()])),
});

export type Findings = z.output<typeof findingsSchema>;

const competing = new WeakMap<Findings, Map<string, string[]>>();

/** For each memory, those that it was found to contradict. */
export function conflictsByMemory(findings?: Findings): Map<string, string[]> {
  const known = findings && competing.get(findings);
  if (known) return known;
  const pairs = findings?.conflicts.filter(([, , score]) => score >= findings.threshold) ?? [];
  const found = neighboursIn(pairs);
  if (findings) competing.set(findings, found);
  return found;
}

export function neighboursIn(pairs: [string, string, ...unknown[]][]): Map<string, string[]> {
  const neighbours = new Map<string, string[]>();
  for (const [a, b] of pairs) {
    if (!neighbours.get(a)?.push(b)) neighbours.set(a, [b]);
    if (!neighbours.get(b)?.push(a)) neighbours.set(b, [a]);
  }
  return neighbours;
}
