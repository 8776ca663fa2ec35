import type * as z from "zod";
import { filterSchema } from "../../model/memories/filter";
import { readPair } from "../../model/memories/metadata-text";

type Filter = z.input<typeof filterSchema>;

const FILTER_WORD = /(?<=^|\s)(type|status|priority|namespace|tag|confidence|where|is):(\S+)/g;

/** Takes the words such as `type:gotcha` out of what was typed in a search box. */
export function readFilterWords(text: string): { query: string; filter: Filter } {
  const filter: Filter = {};
  const query = text.replace(FILTER_WORD, (word, name: string, value: string) => {
    const more = filterFor(name, value, filter);
    // "status:404" is something to look for.
    if (!more || !filterSchema.safeParse(more).success) return word;
    Object.assign(filter, more);
    return "";
  });
  return { query, filter };
}

function filterFor(name: string, value: string, { tags = [], where }: Filter): Filter | undefined {
  const pair = readPair(value);
  if (name === "tag") return { tags: [...tags, value] };
  if (name === "confidence") return { minConfidence: Number(value) };
  if (name === "where") return pair && { where: { ...where, ...pair } };
  if (name === "is") return value === "superseded" ? { includeSuperseded: true } : undefined;
  return { [name]: value };
}
