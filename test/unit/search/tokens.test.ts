import { readFileSync } from "node:fs";
import fc from "fast-check";
import { countTokens as reference } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { countTokens } from "../../../src/host/tokens/tokens";

function expectSameCount(text) {
  expect(countTokens(text)).toBe(reference(text, { disallowedSpecial: new Set() }));
}

test("counts as gpt-tokenizer does, in prose, code and other scripts", () => {
  const files = [
    "docs/storage.md",
    "src/core/analysis/conflicts/lexicon.ts",
    "test/fixtures/quality/newsroom/memories.jsonl",
  ];
  for (const file of files) expectSameCount(readFileSync(file, "utf8"));
  for (const text of ["", "<|endoftext|>", "\uFEFFusing", "a".repeat(9999), " ".repeat(5000), "日本語".repeat(900)])
    expectSameCount(text);
});

test("counts any text as gpt-tokenizer does", () => {
  const letters = fc.string({ unit: fc.constantFrom(..."abeinrstAE =-#/.\r\n0"), maxLength: 200 });
  const texts = fc.oneof(letters, fc.string({ unit: "grapheme" }), fc.string({ unit: "binary" }));
  fc.assert(fc.property(texts, expectSameCount), { seed: 1, numRuns: 1000 });
});
