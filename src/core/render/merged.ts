import { oneLine } from "../base/text/plain";
import { type Provenance, provenanceSchema } from "../model/memories/fields";
import { shortId } from "../model/memories/vocabulary";
import { describeSource } from "../read/memories/describe";

// This is apart from `describe.ts`, which the editor loads at its start, because it needs zod.

/** "1a2b3c4d, by Ada in the editor". */
export function describeMerged({ id, ...rest }: NonNullable<Provenance["mergedFrom"]>[number]): string {
  const provenance = provenanceSchema.safeParse(rest).data ?? {};
  return oneLine(`${shortId(id)}, by ${provenance.author ?? "someone"}, ${describeSource(provenance)}`);
}
