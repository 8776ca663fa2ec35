import * as z from "zod";
import { anchorInputSchema } from "./anchors/schema";
import type { JournalName } from "./changes/change";
import * as field from "./memories/fields";
import { NAMED_TTLS } from "./memories/fields";
import { guardsSchema } from "./memories/guard";

const time = field.timeSchema.nullish();
const foreignId = z.union([z.string(), z.number().transform(String)]).nullish();

/** A line of a `.jsonl` file that is a memory. Only `type` and `content` are required. */
export const memoryLineSchema = z.object(
  {
    type: field.typeSchema,
    content: field.contentSchema,
    id: foreignId,
    supersededBy: foreignId,
    title: field.nameSchema.nullish(),
    status: field.statusSchema.nullish(),
    confidence: field.confidenceSchema.nullish(),
    priority: field.prioritySchema.nullish(),
    namespace: field.namespaceSchema.nullish(),
    anchors: z.preprocess(asList, z.array(anchorInputSchema).nullish()),
    tags: z.preprocess(asList, z.array(field.nameSchema).nullish()),
    guards: guardsSchema.nullish(),
    metadata: field.metadataSchema.nullish(),
    ttl: z.preprocess(byName, field.ttlSchema.nullish()),
    project: field.idSchema.nullish().catch(undefined),
    private: z.boolean("must be true or false").nullish(),
    provenance: field.provenanceSchema.nullish(),
    createdAt: time,
    updatedAt: time,
    deprecatedAt: time,
    lastVerified: time,
  },
  "is not a JSON object",
);

/** A line of a backup with history: one change file, whole. */
export const changeLineSchema = z.object({
  journal: z.enum(["shared", "personal"]),
  name: z.string().regex(/^([\w-]{1,40}\/)?[\w-][\w. -]{0,200}\.json$/, "is not the name of a change file"),
  change: z.looseObject({}),
});

export type MemoryLine = z.output<typeof memoryLineSchema>;

/** `Private`, `created_at` and `anchor` mean what they say. Ignoring them would share or unanchor a memory silently. */
export function withKnownKeys(json: unknown): unknown {
  if (typeof json !== "object" || json === null || Array.isArray(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [KEYS.get(plainKey(key)) ?? key, value]));
}

const plainKey = (key: string) => key.toLowerCase().replace(/[\s_-]|s\s*$/g, "");
const KEYS = new Map(Object.keys(memoryLineSchema.shape).map((key) => [plainKey(key), key]));

export function isChangeLine(json: unknown): boolean {
  return typeof json === "object" && json !== null && "change" in json && "journal" in json;
}

function asList(value: unknown): unknown {
  return typeof value === "string" ? [value] : value;
}

function byName(ttl: unknown): unknown {
  const name = field.ttlNameSchema.safeParse(ttl).data;
  return name ? NAMED_TTLS[name] && { maxAgeDays: NAMED_TTLS[name] } : ttl;
}

/** The id for a line that has none. It is the same at each import, so a memory that was forgotten since stays out. */
export function lineId(journal: JournalName, content: string): string {
  return field.hashContent(`line\0${journal}\0${content}`).slice(0, 32);
}
