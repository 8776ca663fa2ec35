import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { test } from "./runner";
import { cli, empty, eventually, features, hoverText, open, rows, shop } from "./window";

const thisFile = async () => (await rows("thisFile")).join("\n");

test("every feature starts, and every command in the manifest exists", async () => {
  assert.ok("chat" in (await features()));
  const registered = await vscode.commands.getCommands();
  const { commands } = vscode.extensions.getExtension("holdfast.holdfast").packageJSON.contributes;
  assert.deepEqual(
    commands.filter(({ command }) => !registered.includes(command)),
    [],
  );
});

test("This File has warnings first, then the rest, modules and project-wide memories, each with its reason", async () => {
  await open(shop, "src/api/orders.ts");
  await eventually(async () => {
    const lines = await rows("thisFile");
    assert.deepEqual(
      lines.filter((line) => /^\S/.test(line)),
      ["Constraints and gotchas", "Good to know", "Module Money", "Project-wide"],
    );
    const reasons = lines.filter((line) => line.startsWith("  ")).join("\n");
    assert.match(
      reasons,
      /matches src\/api\/\*\*[^]*on lines 14-15[^]*anchored to src\/api\/[^]*pinned to module Money[^]*project-wide/,
    );
  });
});

test("Copy Context copies the pack that the CLI gives", async () => {
  await open(shop, "src/api/orders.ts");
  const { markdown } = await cli(shop, "context", "--file", "src/api/orders.ts");
  await vscode.commands.executeCommand("holdfast.copyContext");
  assert.match(markdown, /tenant filter/);
  assert.equal(await vscode.env.clipboard.readText(), markdown);
});

test("an untitled file, which belongs to neither root, shows nothing", async () => {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: "db.query" }));
  await eventually(async () => assert.equal(await thisFile(), ""));
  await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
});

test("a second root has its own store, which its first write creates", async () => {
  writeFileSync(join(empty.fsPath, "report.sql"), "SELECT 1;\n");
  const document = await open(empty, "report.sql");
  await eventually(async () => assert.equal(await thisFile(), ""));
  assert.equal(await hoverText(document, 1), "");
  assert.deepEqual(readdirSync(empty.fsPath), ["report.sql"]);

  await cli(empty, "add", "Reports run on the replica.", "--type", "constraint", "--anchor", "*.sql");
  await eventually(async () => assert.match(await hoverText(document, 1), /replica/));
  assert.doesNotMatch(await thisFile(), /migration|Imports end/);
  assert.doesNotMatch(await hoverText(await open(shop, "migrations/001-orders.sql"), 1), /replica/);
  assert.deepEqual(
    (await rows("allMemories")).filter((line) => /^\S/.test(line)),
    ["shop", "empty"],
  );
  await eventually(() => assert.ok(existsSync(join(shop.fsPath, ".holdfast/local/memory.db"))));
});

test("All Memories shows a page at a time", async () => {
  const file = join(empty.fsPath, "many.jsonl");
  writeFileSync(
    file,
    Array.from({ length: 70 }, (_, index) => JSON.stringify({ type: "learning", content: `Fact ${index}` })).join("\n"),
  );
  await cli(empty, "import", file);
  const facts = async () => (await rows("allMemories")).filter((line) => /Fact \d|Show more/.test(line));
  assert.equal((await facts()).length, 51);

  const groups = await (await (await features()).allMemories.top()).at(-1).children();
  const { command } = (await groups.at(-1).children()).at(-1).item;
  await vscode.commands.executeCommand(command.command, ...command.arguments);
  assert.equal((await facts()).length, 70);
});
