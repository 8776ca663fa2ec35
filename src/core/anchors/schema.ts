import * as z from "zod";
import { attempt, HoldfastError } from "../errors";
import { ANCHOR_KINDS } from "./anchor";
import { checkGlob } from "./glob";
import { checkPath } from "./path";

const lineSchema = z.int().min(1);

function passes<T>(check: (value: T) => void) {
  return (value: T, context: z.RefinementCtx) => {
    const result = attempt(() => check(value));
    if (result instanceof HoldfastError) context.addIssue({ code: "custom", message: result.message });
  };
}

export const storedGlobSchema = z.string().superRefine(passes(checkGlob));

/** An anchor in a change file, which anyone may have written: it is held to the same rules as a typed one. */
export const storedAnchorSchema = z
  .object({
    kind: z.enum(ANCHOR_KINDS),
    path: z.string(),
    startLine: lineSchema.optional(),
    endLine: lineSchema.optional(),
    symbol: z
      .string()
      .regex(/^\P{Cc}{1,200}$/u, "must be one line of at most 200 characters")
      .optional(),
  })
  .superRefine(
    passes(({ kind, path, startLine, endLine, symbol }) => {
      if (kind === "glob") checkGlob(path);
      else checkPath(kind === "folder" ? path.replace(/\/$/, "") : path);
      const ranged = startLine !== undefined && endLine !== undefined && startLine <= endLine;
      const unranged = startLine === undefined && endLine === undefined;
      const complete = {
        lines: ranged && symbol === undefined,
        symbol: (ranged || unranged) && symbol !== undefined,
        folder: unranged && symbol === undefined && path.endsWith("/"),
        path: unranged && symbol === undefined,
        glob: unranged && symbol === undefined,
      }[kind];
      if (!complete) throw new HoldfastError("invalid", `is not a valid ${kind} anchor`);
    }),
  );

/** An anchor as a person or a program gives it. */
export const anchorInputSchema = z.union(
  [
    z.string(),
    z.object({
      kind: z.enum(ANCHOR_KINDS).optional(),
      path: z.string(),
      startLine: lineSchema.nullish(),
      endLine: lineSchema.nullish(),
      symbol: z.string().nullish(),
    }),
  ],
  { error: "must be text, or an object with a path" },
);

export type AnchorInput = z.output<typeof anchorInputSchema>;
