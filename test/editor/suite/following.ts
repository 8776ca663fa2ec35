import assert from "node:assert/strict";
import { readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { test } from "./runner";
import { cli, eventually, hoverText, lensTitles, open, rows, shop } from "./window";

const changeCount = () =>
  readdirSync(join(shop.fsPath, ".holdfast/journal"), { recursive: true }).filter((name) => name.endsWith(".json"))
    .length;
const type = (line, column, text) =>
  vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(line - 1, column - 1), text));

test("hovers stay on their code through unsaved edits in a long file, and nothing is written", async () => {
  const lines = Array.from({ length: 10_000 }, (_, index) => `step number ${index + 1}`);
  writeFileSync(join(shop.fsPath, "long.txt"), lines.join("\n"));
  const { memory } = await cli(
    shop,
    "add",
    "These steps go together.",
    "--type",
    "gotcha",
    "--anchor",
    "long.txt:9000-9002",
  );
  const document = await open(shop, "long.txt");
  const hovering = async (...some) => {
    const shown = [];
    for (const line of some) if ((await hoverText(document, line)).includes("go together")) shown.push(line);
    return shown;
  };
  await eventually(async () => assert.deepEqual(await hovering(9000), [9000]));
  const before = changeCount();

  await type(5, 1, "new\nlines\n");
  assert.deepEqual(await hovering(9001, 9002, 9004, 9005), [9002, 9004]);
  await eventually(async () => assert.match((await rows("thisFile")).join(), /on lines 9002-9004/));
  await type(9003, 1, "edited ");
  await eventually(async () =>
    assert.match(
      await hoverText(document, 9003),
      /Code changed[^]*\+ edited step[^]*Still true[^]*Supersede[^]*Deprecate/,
    ),
  );
  assert.match((await lensTitles(document))[0], /1 may be stale/);
  assert.equal(changeCount(), before);

  await vscode.commands.executeCommand("holdfast.verify", { root: shop.fsPath, memoryId: memory.id });
  await document.save();
  assert.deepEqual((await cli(shop, "why", memory.id)).memory.anchors, [
    { kind: "lines", path: "long.txt", startLine: 9002, endLine: 9004, state: "fresh" },
  ]);
});

test("a folder renamed in the editor takes its anchors, globs and module patterns along in one change", async () => {
  const before = changeCount();
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(vscode.Uri.joinPath(shop, "src/api"), vscode.Uri.joinPath(shop, "src/http"));
  await vscode.workspace.applyEdit(edit);
  await eventually(() => assert.equal(changeCount(), before + 1));
  const paths = (await cli(shop, "list")).memories.flatMap(({ anchors }) => anchors.map(({ path }) => path));
  assert.deepEqual(paths.filter((path) => /api|http/.test(path)).sort(), [
    "src/http/",
    "src/http/**",
    "src/http/orders.ts",
  ]);
  assert.deepEqual((await cli(shop, "module", "list")).modules[0].selectors.file_patterns, ["src/http/orders.ts"]);
});

test("a file renamed outside the editor shows its memories", async () => {
  const before = changeCount();
  renameSync(join(shop.fsPath, "src/payments/money.ts"), join(shop.fsPath, "src/amounts.ts"));
  const document = await open(shop, "src/amounts.ts");
  await eventually(async () => assert.match(await hoverText(document, 1), /Yen and won/));
  assert.equal(changeCount(), before);
});
