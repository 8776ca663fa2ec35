import assert from "node:assert/strict";
import * as vscode from "vscode";
import { test } from "../runner";
import { afterCase } from "../support/cleanup";
import { appendToDraft, tabs } from "../support/documents";
import { api } from "../support/extension";
import { run, runWith } from "../support/prompts";
import { changeCount, find, nextEvent, setSetting } from "../support/workspace";

const { AfterDelay, Manual } = vscode.TextDocumentSaveReason;
const ORIGINAL = "Most slow checkouts were waiting for the payment provider, not the database.";

async function turnOnAutoSave() {
  await setSetting("files.autoSaveDelay", 100);
  await setSetting("files.autoSave", "afterDelay");
}

async function typeUntilAutoSaved(title: string, text: string) {
  const saved = nextEvent(vscode.workspace.onDidSaveTextDocument);
  await appendToDraft(title, text);
  await saved;
  await api.waitUntilIdle();
}

async function startEditing() {
  await turnOnAutoSave();
  await run("edit", { search: "slow checkouts" }, { pick: "Text" });
}

async function assertRecordedAndClosed(addition: string) {
  assert.equal((await find("slow checkouts")).content, ORIGINAL + addition);
  assert.deepEqual(tabs(), []);
}

test("long text is edited in a tab, and only saving by hand writes it", async () => {
  const before = changeCount();
  await startEditing();
  await typeUntilAutoSaved("Edit memory", " Measure first.");
  assert.equal(changeCount(), before);
  await run("saveDraft");
  await assertRecordedAndClosed(" Measure first.");
  assert.equal(changeCount(), before + 1);
});

test("saving by hand just as Auto Save starts records the last keystrokes", async () => {
  await startEditing();
  const autoSaving = nextEvent(vscode.workspace.onWillSaveTextDocument, ({ reason }) => reason === AfterDelay);
  await appendToDraft("Edit memory", " Measure first.");
  await autoSaving;
  await run("saveDraft");
  await assertRecordedAndClosed(" Measure first.");
});

test("a save by hand that Auto Save interrupts records the last keystrokes", async () => {
  await startEditing();
  // Holds the first save by hand until the automatic one has started.
  const autoSaving = nextEvent(vscode.workspace.onWillSaveTextDocument, ({ reason }) => reason === AfterDelay);
  const holding = vscode.workspace.onWillSaveTextDocument(
    (event) => event.reason === Manual && event.waitUntil(autoSaving),
  );
  afterCase(() => holding.dispose());
  await appendToDraft("Edit memory", " Measure first.");
  await run("saveDraft");
  await assertRecordedAndClosed(" Measure first.");
});

test("closing a draft that was only saved automatically asks before it is lost", async () => {
  await turnOnAutoSave();
  await run("add", { type: "" });
  await typeUntilAutoSaved("New memory", "Refunds take a day.");
  await runWith(
    "workbench.action.closeActiveEditor",
    [],
    { dialog: /not recorded yet/, press: "Record" },
    { pick: "Learning" },
    { accept: "The whole project" },
  );
  assert.equal((await find("Refunds take")).type, "learning");
});
