import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import { test } from "../runner";
import { rows } from "../support/views";
import { addEmptyRoot, cli, open, shop, write } from "../support/workspace";

const invoke = async (name, input) =>
  (await vscode.lm.invokeTool(`holdfast_${name}`, { input, toolInvocationToken: undefined })).content[0].value;

async function openSecondRoot() {
  const empty = await addEmptyRoot();
  write(join(empty, "report.sql"), "SELECT 1;\n");
  await cli("-C", empty, "add", "Reports run on the replica.", "--type", "constraint", "--anchor", "*.sql");
  await open(join(empty, "report.sql"));
  return empty;
}

test("a tool answers from the root that has the path", async () => {
  await openSecondRoot();
  const context = await invoke("get_context", { files: [join(shop, "src/api/not-yet.ts")] });
  assert.match(context, /quoted data[^]*tenant filter/);
  assert.doesNotMatch(context, /replica/);
  assert.match(await invoke("search_memories", { query: "reports" }), /replica/);
  assert.match(await invoke("explain_memory", { id: /\[(\w{8})\]/.exec(context)[1] }), /Written by/);
  await assert.rejects(invoke("explain_memory", { id: "0000" }), /holdfast_search_memories/);
});

test("a tool's write waits in Review, and its thread can be resumed", async () => {
  const empty = await openSecondRoot();
  assert.match(await invoke("store_memory", { type: "gotcha", content: "Owls lock tables." }), /waits for a person/);
  assert.match((await rows("review")).join("\n"), /Proposed by vscode, thread \w{8}\n Add: Owls/);
  assert.doesNotMatch(await invoke("get_context", { question: "owls" }), /Owls/);
  await cli("-C", empty, "approve", "--from", "vscode");
  assert.match(await invoke("get_context", { question: "owls" }), /Owls/);
  await invoke("save_checkpoint", { goal: "Count the owls" });
  assert.match(await invoke("resume_thread", {}), /Count the owls/);
});
