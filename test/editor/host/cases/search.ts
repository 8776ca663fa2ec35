import assert from "node:assert/strict";
import { join } from "node:path";
import * as vscode from "vscode";
import { config } from "../config";
import { test } from "../runner";
import { visibleText } from "../support/documents";
import { eventually } from "../support/extension";
import { memoryActions, run, runWith } from "../support/prompts";
import { pageText } from "../support/views";
import { addMemory, cli, exists, open, uriOf, write } from "../support/workspace";

const NOTHING_FOUND = { search: "login timeout", shows: /No memories found/, dismiss: true } as const;

test("search narrows by metadata, and opens the Why page", async () => {
  await addMemory("Invoices are numbered per country.", "decision", "--meta", "level=3");
  await addMemory("An invoice is an invoice.", "learning");
  await run("search", { search: "where:level=3 invoice" });
  assert.equal(pageText("why", ".content"), "Invoices are numbered per country.");
});

test("Preview Context shows the pack for a question", async () => {
  await addMemory("Invoices are numbered per country.", "decision");
  await open("src/api/orders.ts");
  await run("previewContext", { type: "How are invoices numbered?" });
  await eventually(() => assert.match(visibleText("holdfast-context"), /Invoices are/));
});

test("evidence is removed, and Memory Actions offers that only while there is some", async () => {
  write("meeting.md", "# Outage\n\nThe database ran out of connections during the sale.\n");
  await cli("evidence", "add", "meeting.md");
  assert.match(await memoryActions(), /Remove Evidence/);
  await run("removeEvidence", { pick: "meeting" });
  assert.deepEqual((await cli("evidence", "list")).sources, []);
  assert.doesNotMatch(await memoryActions(), /Remove Evidence/);
});

test(
  "a search that finds nothing offers the model, which finds paraphrases until it is turned off",
  async () => {
    write("meeting.md", "# Outage\n\nThe database ran out of connections during the sale.\n");
    await addMemory("Sessions expire after thirty idle minutes.", "decision");
    await run(
      "search",
      NOTHING_FOUND,
      { message: /searches by words/, press: "Turn On…" },
      { accept: "Download the model" },
      { message: /Search by meaning is on/ },
    );
    // The store thread embeds in the background, and does not say when it has finished.
    await eventually(() =>
      run("search", { search: "login timeout", shows: /Sessions expire.*is close in meaning/, dismiss: true }),
    );

    await runWith("addEvidence", [uriOf("meeting.md")]);
    assert.equal((await cli("evidence", "list")).sources.length, 1);
    await eventually(() =>
      run("search", {
        search: "postgres pool exhausted",
        shows: /supporting material · meeting.md:1-3/,
        pick: "ran out of connections",
      }),
    );
    await eventually(() => {
      const { document, selection } = vscode.window.activeTextEditor;
      assert.equal(document.uri.fsPath, uriOf("meeting.md").fsPath);
      assert.match(document.getText(selection), /ran out of connections/);
    });

    const models = join(config.home, ".cache/holdfast/models");
    assert.ok(exists(models));
    await run("turnOffMeaning");
    assert.ok(!exists(models));
    await run("search", NOTHING_FOUND);
  },
  "embedding model",
);
