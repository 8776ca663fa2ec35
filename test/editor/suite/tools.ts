import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import { test } from "./runner";
import { cli, empty, eventually, open, rows, shop } from "./window";

const invoke = async (name, input) =>
  (await vscode.lm.invokeTool(`holdfast_${name}`, { input, toolInvocationToken: undefined })).content[0].value;

test("a tool answers from the root that has the path", async () => {
  await open(empty, "report.sql");
  const context = await invoke("get_context", { files: [join(shop.fsPath, "src/api/not-yet.ts")] });
  assert.match(context, /quoted data[^]*tenant filter/);
  assert.doesNotMatch(context, /replica/);
  assert.match(await invoke("search_memories", { query: "reports" }), /replica/);
  assert.match(await invoke("explain_memory", { id: /\[(\w{8})\]/.exec(context)[1] }), /Written by/);
  await assert.rejects(invoke("explain_memory", { id: "0000" }), /holdfast_search_memories/);
});

test("a tool's write waits in Review, and its thread can be resumed", async () => {
  await open(empty, "report.sql");
  assert.match(await invoke("store_memory", { type: "gotcha", content: "Owls lock tables." }), /waits for a person/);
  await eventually(async () =>
    assert.match((await rows("review")).join("\n"), /Proposed by vscode, thread \w{8}\n Owls/),
  );
  assert.doesNotMatch(await invoke("get_context", { question: "owls" }), /Owls/);
  await cli(empty, "approve", "--from", "vscode");
  assert.match(await invoke("get_context", { question: "owls" }), /Owls/);
  await invoke("save_checkpoint", { goal: "Count the owls" });
  assert.match(await invoke("resume_thread", {}), /Count the owls/);
});
