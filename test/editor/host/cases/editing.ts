import assert from "node:assert/strict";
import { test } from "../runner";
import { eventually } from "../support/extension";
import { memoryActions, run } from "../support/prompts";
import { viewText } from "../support/views";
import { addMemory, cli, find, git, open, write } from "../support/workspace";

test("a memory's priority is edited", async () => {
  await run("edit", { search: "slow checkouts" }, { pick: "Priority" }, { pick: "Critical" });
  assert.equal((await find("slow checkouts")).priority, "critical");
});

test("an existing memory supersedes another", async () => {
  const { id } = await addMemory("We chose one provider for all regions.", "decision");
  await run("supersede", { search: "slow checkouts" }, { pick: "existing" }, { search: "one provider" }, { type: "" });
  assert.equal((await find("slow checkouts")).supersededBy, id);
});

test("a private memory is shared, and then Memory Actions no longer offers that", async () => {
  await addMemory("Carts expire overnight.", "gotcha", "--private");
  assert.match(await memoryActions(), /Share Private Memory/);
  await run("share", { search: "Carts expire" }, { dialog: /Carts expire/, press: "Share" });
  assert.equal((await find("Carts expire")).private, false);
  assert.doesNotMatch(await memoryActions(), /Share Private Memory/);
});

test("a memory is deprecated", async () => {
  await run("deprecate", { search: "slow checkouts" }, { type: "They no longer do." });
  assert.equal((await find("slow checkouts")).status, "deprecated");
});

test("a deletion is undone", async () => {
  await addMemory("Refunds take a day.", "learning");
  const whileOpen = async () => assert.equal(await find("Refunds"), undefined);
  await run("delete", { search: "Refunds" }, { message: /Deleted “Refunds/, whileOpen, press: "Undo" });
  assert.equal((await find("Refunds")).status, "active");
});

test("changes that git discarded are restored, but not a forgotten memory", async () => {
  await open("src/api/orders.ts");
  const { id } = await addMemory("Ids must be UUIDs.", "constraint", "--anchor", "src/api/orders.ts:6-7");
  await cli("update", id, "--content", "Ids must be UUIDs. Old carts had numbers.");
  await cli("forget", "--yes", (await addMemory("The staging key is under the mat.", "learning", "--private")).id);
  assert.match(await viewText("thisFile"), /UUIDs/);
  await git("clean", "-fdq");
  await eventually(async () => assert.doesNotMatch(await viewText("thisFile"), /UUIDs/));

  await run("restore", { toggle: "all", shows: /Discarded before a commit\n.*UUIDs/ });
  assert.equal((await find("UUIDs")).content, "Ids must be UUIDs. Old carts had numbers.");
  assert.equal(await find("staging key"), undefined);
});

test("verifying a memory whose code is missing says what each choice does, and offers to deprecate it", async () => {
  write("src/payments/charge.ts", "export function pay() {}\n");
  const first = await addMemory("It retries twice.", "gotcha", "--anchor", "src/payments/charge.ts#pay");
  write("src/payments/charge.ts", "export const RATE = 100;\n");
  await cli("update", first.id, "--tag", "old");
  const shows = /Nowhere Deprecate it[^]*The whole project .*applies to every file/;
  await run("verify", { search: "retries twice" }, { search: "nowhere", shows: /Deprecate/ }, { type: "It is gone." });
  assert.equal((await find("retries twice")).status, "deprecated");

  const { id } = await addMemory("It is in cents.", "gotcha", "--anchor", "src/payments/charge.ts#RATE");
  write("src/payments/charge.ts", "export class Gateway {}\n");
  await cli("update", id, "--tag", "old");
  await run("verify", { search: "in cents" }, { pick: "The whole project", shows });
  assert.deepEqual((await find("in cents")).anchors, []);
});
