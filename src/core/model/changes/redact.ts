import * as z from "zod";
import { type Operation, serializeChange } from "./change";
import { parseJson, readChange } from "./read";

const rawSchema = z.looseObject({ operations: z.array(z.unknown()) });
const targetSchema = z.object({
  op: z.string(),
  id: z.unknown(),
  by: z.unknown().optional(),
  reason: z.unknown().optional(),
  targets: z.unknown().optional(),
  successor: z.unknown().optional(),
});

/**
 * What is left of an operation once some memories are forgotten: the same object when it does not concern them.
 * The result depends on nothing else, so two branches that forget one memory write the same bytes.
 */
export function redactOperation<T>(operation: T, forgotten: Set<string>): T | Operation {
  const { op, id, by, reason, targets, successor } = targetSchema.safeParse(operation).data ?? {};
  const isForgotten = (target: unknown) => typeof target === "string" && forgotten.has(target);
  if (typeof id !== "string") return operation;
  if ((op === "memory.create" || op === "memory.update") && isForgotten(id)) return { op: "memory.redacted", id };
  const isAboutForgotten = [id, targets, successor].flat().some(isForgotten);
  if (isAboutForgotten && (op === "proposal.create" || (op === "proposal.close" && reason !== undefined)))
    return { op: "proposal.close", id, outcome: "withdrawn" };
  if (reason === undefined || !(isForgotten(id) || isForgotten(by))) return operation;
  // A reason often repeats the memory or its successor. Forgetting either makes the same edit, so the two merge.
  if (op === "memory.supersede" && typeof by === "string") return { op, id, by };
  return op === "memory.deprecate" ? { op, id } : operation;
}

/** A change file's text without the forgotten memories, or undefined when there is nothing to take out. */
export function redactFile(text: string, forgotten: Set<string>): string | undefined {
  const json = parseJson(text);
  const before = rawSchema.safeParse(json).data?.operations;
  const after = before?.map((operation) => redactOperation(operation, forgotten));
  if (!after || after.every((operation, index) => operation === before?.[index])) return undefined;
  // What a newer version wrote, or what is damaged, is not understood well enough to rewrite.
  if (!("change" in readChange(text))) return undefined;
  const redacted = serializeChange({ ...(json as object), operations: after });
  return text.includes("\r\n") ? redacted.replaceAll("\n", "\r\n") : redacted;
}
