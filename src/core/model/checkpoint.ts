import * as z from "zod";
import { idSchema, nameSchema, textSchema, timeSchema } from "./memories/fields";

// This is the format of a checkpoint's file. What it accepts today it must accept for ever.

/** The name on the checkpoints that the chat saves. */
export const PARTICIPANT = "@holdfast";

export const THREAD_LIMITS = {
  text: 2000,
  items: 20,
  itemText: 500,
  files: 100,
  memories: 200,
  stateBytes: 8192,
  checkpoints: 500,
  threads: 200,
  idleDays: 30,
} as const;

const limited = <Item extends z.ZodType>(item: Item, most: number) =>
  z.array(item).max(most, `must have at most ${most} entries`).default([]);

export const notesSchema = z.object({
  goal: textSchema(THREAD_LIMITS.text).optional(),
  progress: textSchema(THREAD_LIMITS.text).optional(),
  nextSteps: limited(textSchema(THREAD_LIMITS.itemText), THREAD_LIMITS.items),
  openQuestions: limited(textSchema(THREAD_LIMITS.itemText), THREAD_LIMITS.items),
  files: limited(textSchema(THREAD_LIMITS.itemText), THREAD_LIMITS.files),
  state: z.record(z.string(), z.unknown()).optional(),
  /** The work is done, so what it taught can be extracted. */
  finished: z.boolean().optional(),
});

export const checkpointSchema = notesSchema.extend({
  format: z.literal(1),
  id: idSchema,
  /** From 1. Two processes can give the same number, and the time then decides. */
  number: z.int(),
  time: timeSchema,
  agent: nameSchema.optional(),
  /** `wording` is the start of the content's hash, which shows a later edit. */
  memories: limited(z.object({ id: idSchema, wording: z.string() }), THREAD_LIMITS.memories),
  /** The lists that were given empty. Any other empty list was left out, and the earlier one still holds. */
  cleared: z.array(z.string()).optional(),
});

export type Checkpoint = z.output<typeof checkpointSchema>;
