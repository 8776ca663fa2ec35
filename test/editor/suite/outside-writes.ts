import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "./runner";
import { cli, eventually, git, hoverText, open, rows, shop } from "./window";

test("an outside write and a branch switch show without a reload", async () => {
  const document = await open(shop, "src/db/client.ts");
  assert.equal(await hoverText(document, 1), "");
  await git("checkout", "-qb", "pooling");
  await cli(shop, "add", "The pool holds ten connections.", "--type", "gotcha", "--anchor", "src/db/");
  await eventually(async () => assert.match(await hoverText(document, 1), /ten connections/));

  await git("add", "-A");
  await git("commit", "-qm", "Note the pool size");
  await git("checkout", "-q", "main");
  await eventually(async () => assert.equal(await hoverText(document, 1), ""));
  await git("merge", "-q", "pooling");
  await eventually(async () => assert.match(await hoverText(document, 1), /ten connections/));
});

test("a change file that is damaged in place is named, and hides nothing else", async () => {
  const document = await open(shop, "src/api/orders.ts");
  const month = join(shop.fsPath, ".holdfast/journal/2026-09");
  const file = readdirSync(month)
    .map((name) => join(month, name))
    .find((path) => readFileSync(path, "utf8").includes("tenant"));
  const text = readFileSync(file, "utf8");
  writeFileSync(file, text.slice(0, 100));
  await eventually(async () => assert.deepEqual(await rows("review"), ["Damaged change file"]));
  assert.equal(await hoverText(document, 1), "");
  assert.match(await hoverText(document, 14), /idempotency/);
  writeFileSync(file, text);
  await eventually(async () => assert.deepEqual(await rows("review"), []));
});
