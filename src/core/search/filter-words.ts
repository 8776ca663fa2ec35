import type * as z from "zod";
import type { filterSchema } from "../memories/filter";
import { readPair } from "../memories/metadata-text";

const FILTER_WORD = /(?<=^|\s)(type|status|priority|namespace|tag|confidence|where|is):(\S+)/g;

/** Takes the words such as `type:gotcha` out of what was typed in a search box. */
export function readFilterWords(text: string): { query: string; filter: z.input<typeof filterSchema> } {
  const filter: z.input<typeof filterSchema> = {};
  const query = text.replace(FILTER_WORD, (word, name: string, value: string) => {
    if (name === "tag") filter.tags = [...(filter.tags ?? []), value];
    else if (name === "confidence") filter.minConfidence = Number(value);
    else if (name === "where") filter.where = { ...filter.where, ...readPair(value) };
    else if (name !== "is") Object.assign(filter, { [name]: value });
    else if (value === "superseded") filter.includeSuperseded = true;
    else return word;
    return "";
  });
  return { query, filter };
}
