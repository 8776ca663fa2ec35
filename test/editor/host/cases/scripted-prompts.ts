import assert from "node:assert/strict";
import { test } from "../runner";
import { run, runWith } from "../support/prompts";

test("a prompt that the script does not expect fails the case", async () => {
  await assert.rejects(run("filter"), /The prompt was not expected/);
  await assert.rejects(run("filter", { pick: "Type" }), /The prompt was not expected/);
});

test("an error message that the script does not expect fails the case", async () => {
  await assert.rejects(runWith("moveUp", []), /not expected[^]*Use this on a pinned memory/);
});

test("a scripted answer that is not used fails the case", async () => {
  await assert.rejects(runWith("clearFilter", [], { type: "" }), /not used/);
});
