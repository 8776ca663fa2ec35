import * as z from "zod";
import { confidenceSchema, metadataSchema, nameSchema, prioritySchema, statusSchema, typeSchema } from "./fields";

export const filterSchema = z.object({
  id: z.string().optional(),
  type: typeSchema.optional(),
  status: statusSchema.optional(),
  priority: prioritySchema.optional(),
  minConfidence: confidenceSchema.optional(),
  tags: z.array(nameSchema).optional(),
  namespace: nameSchema.optional(),
  where: metadataSchema.optional(),
  /** Text that the content, the title, a tag or an anchor contains. */
  text: z.string().optional(),
  /** The id of a module that the memory is pinned to, or null for memories in no module. */
  pinnedTo: z.string().nullable().optional(),
  includeSuperseded: z.boolean().optional(),
  unverifiedSince: z.string().optional(),
  /** The id of the project that it is for. */
  project: z.string().optional(),
  onlyPrivate: z.boolean().optional(),
  hasTimeLimit: z.boolean().optional(),
  includeProposals: z.boolean().optional(),
  /** The agent that is reading. Other agents' namespaces are left out. */
  reader: z.string().optional(),
});

export type MemoryFilter = z.output<typeof filterSchema>;
