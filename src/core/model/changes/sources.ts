import * as z from "zod";
import { idSchema } from "../memories/fields";

const exclusionSchema = z.object({
  id: idSchema,
  /** Hashes of the rule's words, by which a rewording is recognised. Without it, only this wording stays out. */
  sketch: z.string().max(200).optional(),
});

/** What an import says about a rule file. Of a file's records the latest counts, and their exclusions add up. */
export const sourceRecordSchema = z.object({
  path: z.string(),
  tool: z.string(),
  /** The folder that its rules apply to, with its `/`. */
  base: z.string(),
  followed: z.boolean(),
  exclude: z.array(exclusionSchema).optional(),
  /** The ids of earlier exclusions that no longer hold. */
  include: z.array(idSchema).optional(),
});

export type SourceRecord = z.output<typeof sourceRecordSchema>;
export type Exclusion = z.output<typeof exclusionSchema>;

/** The id of the change that the overlay's operations seem to be in. */
export const OVERLAY_ID = "f".repeat(32);
