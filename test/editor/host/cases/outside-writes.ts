import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "../runner";
import { hoverText } from "../support/documents";
import { eventually } from "../support/extension";
import { rows } from "../support/views";
import { cliAlone, git, open, read, shop, waitForFileWatcher, write } from "../support/workspace";

test("an outside write and a branch switch show without a reload", async () => {
  const document = await open("src/db/client.ts");
  assert.equal(await hoverText(document, 1), "");
  await git("checkout", "-qb", "pooling");
  await cliAlone("add", "The pool holds ten connections.", "--type", "gotcha", "--anchor", "src/db/");
  await eventually(async () => assert.match(await hoverText(document, 1), /ten connections/));

  await git("add", "-A");
  await git("commit", "-qm", "Note the pool size");
  await git("checkout", "-q", "main");
  await eventually(async () => assert.equal(await hoverText(document, 1), ""));
  await git("merge", "-q", "pooling");
  await eventually(async () => assert.match(await hoverText(document, 1), /ten connections/));
});

test("a change file that is damaged in place is named, and hides nothing else", async () => {
  const document = await open("src/api/orders.ts");
  await waitForFileWatcher();
  const month = join(shop, ".holdfast/journal/2026-09");
  const file = readdirSync(month)
    .map((name) => join(month, name))
    .find((path) => read(path).includes("tenant"));
  const text = read(file);
  write(file, text.slice(0, 100));
  await eventually(async () => assert.deepEqual(await rows("review"), ["Damaged change file"]));
  assert.equal(await hoverText(document, 1), "");
  assert.match(await hoverText(document, 14), /idempotency/);
  write(file, text);
  await eventually(async () => assert.deepEqual(await rows("review"), []));
});
