import { serializeChange } from "../changes/change";
import { parseJson } from "../changes/read";
import { checkpointSchema } from "./checkpoint";

/**
 * A checkpoint's file without its notes, if it used a forgotten memory or holds one of these texts; else undefined.
 * Notes quote and reword freely, so none of them can stay.
 */
export function redactCheckpoint(text: string, forgotten: Set<string>, texts: string[] = []): string | undefined {
  const checkpoint = checkpointSchema.safeParse(parseJson(text)).data;
  const isHeld = texts.some((wording) => text.includes(wording));
  if (!checkpoint) return isHeld ? "" : undefined;
  const { format, id, number, time, agent, files } = checkpoint;
  const memories = checkpoint.memories.filter((memory) => !forgotten.has(memory.id));
  if (!isHeld && memories.length === checkpoint.memories.length) return undefined;
  const progress = "These notes were erased with a memory that was forgotten.";
  return serializeChange({ format, id, number, time, agent, progress, files, memories });
}
