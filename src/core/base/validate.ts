import type * as z from "zod";
import { HoldfastError } from "./errors";

/** Parses input from outside, or throws an error that names the first field at fault. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const cause = issue?.code === "invalid_key" ? issue.issues[0] : issue;
  const field = issue?.path.length ? `${issue.path.map(String).join(".")}: ` : "";
  const message = cause?.message.replace(/^Invalid input: /, "").replace(/\.$/, "") ?? "not valid";
  throw new HoldfastError(cause?.code === "too_big" ? "limit" : "invalid", `${field}${message}.`);
}
