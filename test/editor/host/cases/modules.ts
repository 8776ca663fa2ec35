import assert from "node:assert/strict";
import { test } from "../runner";
import { afterCase } from "../support/cleanup";
import { run } from "../support/prompts";
import { pressInRow, viewText } from "../support/views";
import { addMemory, cli } from "../support/workspace";

test("a module is created, pinned to, reordered and edited", async () => {
  const refunds = await addMemory("Refunds take a day.", "learning");
  const ids = await addMemory("Ids must be UUIDs.", "constraint");
  const checkout = async () => (await cli("module", "list")).modules.find(({ name }) => name === "Checkout");
  await run("createModule", { type: "Checkout" }, { search: "src/api/**" });
  await run("pin", { search: "Refunds" }, { pick: "Checkout" });
  await run("pin", { search: "UUIDs" }, { pick: "Checkout" });
  assert.deepEqual((await checkout()).pins, [refunds.id, ids.id]);

  afterCase(() => run("groupBy", { pick: "Type" }));
  await run("groupBy", { pick: "Module" });
  assert.match(await viewText("allMemories"), /Checkout.*\nRefunds.*\nIds must/);
  await pressInRow("allMemories", "UUIDs", "Move Up");
  assert.match(await viewText("allMemories"), /Checkout.*\nIds must.*\nRefunds/);
  await run("editModule", { pick: "Checkout" }, { pick: "Priority" }, { type: "2" });
  assert.equal((await checkout()).priority, 2);
});

test("typing picks a row by its words, and typing a pattern that a module has keeps it", async () => {
  const patterns = async () =>
    (await cli("module", "list")).modules.find(({ name }) => name === "Checkout").selectors.file_patterns ?? [];
  await run("createModule", { type: "Checkout" }, { search: "No files" });
  assert.deepEqual(await patterns(), []);
  for (const search of ["src/api/**", "src/api/**"])
    await run("editModule", { pick: "Checkout" }, { pick: "Files" }, { search });
  assert.deepEqual(await patterns(), ["src/api/**"]);
  await run("editModule", { pick: "Checkout" }, { pick: "Files" }, { pick: "Remove src/api/**" });
  assert.deepEqual(await patterns(), []);
});
