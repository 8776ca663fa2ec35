import type * as Encoding from "gpt-tokenizer/encoding/o200k_base";

const NO_SPECIAL_TOKENS = { disallowedSpecial: new Set<string>() };
let encoding: typeof Encoding | undefined;

/** In the o200k encoding. Text that spells a special token is counted as the plain text that it is. */
export function countTokens(text: string): number {
  // The vocabulary is megabytes, so it is a bundle of its own that only a pack loads.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  encoding ??= require("gpt-tokenizer/encoding/o200k_base") as typeof Encoding;
  return encoding.countTokens(text, NO_SPECIAL_TOKENS);
}
