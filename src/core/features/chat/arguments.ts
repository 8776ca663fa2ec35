import { guessType } from "../../analysis/words/guess-type";
import { typeSchema } from "../../model/memories/fields";
import type { MemoryType } from "../../model/memories/vocabulary";

/** What follows `/remember`, as in "gotcha: Handlers run twice". Without a type in front, one is guessed. */
export function readRemembered(text: string): { type: MemoryType; content: string } {
  const [, name, rest = ""] = /^\s*([a-z][a-z _-]{3,12}):\s+([^]+)/i.exec(text) ?? [];
  const type = typeSchema.safeParse(name).data;
  return type ? { type, content: rest } : { type: guessType(text), content: text };
}

/** The id that some text starts with, if it does, and what follows. A short word such as "add" is not taken for one. */
export function readId(text: string): { id?: string; rest: string } {
  const [whole = "", id] = /^\s*\[?([0-9a-f]{8,32}|(?=[a-f]*\d)[0-9a-f]{4,7})\]?:?(?:\s+|$)/i.exec(text) ?? [];
  return { id, rest: text.slice(whole.length).trim() };
}
