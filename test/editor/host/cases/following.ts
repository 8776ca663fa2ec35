import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { test } from "../runner";
import { hoverText, lensTitles } from "../support/documents";
import { api, eventually, runIdleJobs } from "../support/extension";
import { run, runWith } from "../support/prompts";
import { clickRow, pageAttribute, pageText, pressInPage, viewText } from "../support/views";
import {
  addMemory,
  changeCount,
  cli,
  find,
  open,
  read,
  shop,
  uriOf,
  waitForFileWatcher,
  write,
} from "../support/workspace";

const type = (line, column, text) =>
  vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(line - 1, column - 1), text));

test("hovers stay on their code through unsaved edits in a long file, and nothing is written", async () => {
  const lines = Array.from({ length: 10_000 }, (_, index) => `step number ${index + 1}`);
  write("long.txt", lines.join("\n"));
  const { memory } = await cli("add", "These steps go together.", "--type", "gotcha", "--anchor", "long.txt:9000-9002");
  const document = await open("long.txt");
  const hovering = async (...some) => {
    const shown = [];
    for (const line of some) if ((await hoverText(document, line)).includes("go together")) shown.push(line);
    return shown;
  };
  assert.deepEqual(await hovering(9000), [9000]);
  const before = changeCount();

  await type(5, 1, "new\nlines\n");
  assert.deepEqual(await hovering(9001, 9002, 9004, 9005), [9002, 9004]);
  assert.match(await viewText("thisFile"), /on lines 9002-9004/);
  await type(9003, 1, "edited ");
  await api.waitUntilIdle();
  assert.match(
    await hoverText(document, 9003),
    /Code changed[^]*\+ edited step[^]*Still true[^]*Supersede[^]*Deprecate/,
  );
  assert.match((await lensTitles(document))[0], /1 may be stale/);
  assert.equal(changeCount(), before);

  await runWith("verify", [{ root: shop, memoryId: memory.id }]);
  await document.save();
  assert.deepEqual((await cli("why", memory.id)).memory.anchors, [
    { kind: "lines", path: "long.txt", startLine: 9002, endLine: 9004, state: "fresh" },
  ]);
});

test("a folder renamed in the editor takes its anchors, globs and module patterns along in one change", async () => {
  const before = changeCount();
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(uriOf("src/api"), uriOf("src/http"));
  await vscode.workspace.applyEdit(edit);
  await eventually(() => assert.equal(changeCount(), before + 1));
  const paths = (await cli("list")).memories.flatMap(({ anchors }) => anchors.map(({ path }) => path));
  assert.deepEqual(paths.filter((path) => /api|http/.test(path)).sort(), [
    "src/http/",
    "src/http/**",
    "src/http/orders.ts",
  ]);
  assert.deepEqual((await cli("module", "list")).modules[0].selectors.file_patterns, ["src/http/orders.ts"]);
});

test("a file renamed outside the editor shows its memories", async () => {
  await waitForFileWatcher();
  const before = changeCount();
  renameSync(join(shop, "src/payments/money.ts"), join(shop, "src/amounts.ts"));
  const document = await open("src/amounts.ts");
  await eventually(async () => assert.match(await hoverText(document, 1), /Yen and won/));
  assert.equal(changeCount(), before);
});

test("adding from the cursor offers the symbol, whose change is then marked, shown and settled", async () => {
  const path = "src/payments/money.ts";
  const document = await open(path, 4, 5);
  await waitForFileWatcher();
  await run("add", { type: "Round once, after scaling." }, { pick: "Learning" }, { accept: "money.ts#toMinorUnits" });
  assert.match(await viewText("thisFile"), /on toMinorUnits/);

  write(path, read(path).replace("Math.round", "Math.floor"));
  await eventually(async () => assert.match(await viewText("thisFile"), /code changed/));
  assert.match(await hoverText(document, 4), /Code changed[^]*- +return Math.round[^]*\+ +return Math.floor/);
  await clickRow("thisFile", "Round once");
  assert.match(pageText("why", ".diff .added"), /Math.floor/);
  await pressInPage("why", "Still true");
  assert.doesNotMatch(await viewText("thisFile"), /code changed/);

  write(path, "export const RATE = 100;\n");
  await eventually(async () => assert.match(await viewText("thisFile"), /code missing/));
  await run("verify", { search: "Round once" }, { search: `${path}#RATE` });
  assert.deepEqual(
    (await find("Round once")).anchors.map(({ symbol }) => symbol),
    ["RATE"],
  );
});

test("the Overview keeps up with a new memory, and with code that changes under one", async () => {
  const labelOf = (name: string) => pageAttribute("overview", `.map a[aria-label^="${name}:"]`, "aria-label");
  await waitForFileWatcher();
  await run("overview");
  await addMemory("The README is published as it is.", "gotcha", "--anchor", "README.md");
  assert.equal(labelOf("README.md"), "README.md: 1 memory");
  await runIdleJobs();

  write("src/api/orders.ts", read("src/api/orders.ts").replace("idempotencyKey: order.id", "idempotencyKey: cart.id"));
  await eventually(async () => {
    await runIdleJobs();
    assert.match(labelOf("api/"), /1 may be stale/);
  });
  assert.match(pageText("overview", ".memories li:first-child"), /Insert the order.*code changed/);
});
