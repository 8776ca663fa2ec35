import assert from "node:assert/strict";
import * as vscode from "vscode";
import { test } from "../runner";
import { hoverText, tabs, visibleText } from "../support/documents";
import { eventually, runIdleJobs } from "../support/extension";
import { answering, run } from "../support/prompts";
import { clickRow, pageText, pressInPage, viewText } from "../support/views";
import { addMemory, cli, find, git, open, read, waitForFileWatcher, write } from "../support/workspace";

const RULES = "- Never retry a **declined** card.\n- Handlers must stay under fifty lines.\n";

function activePlace() {
  const { document, selection } = vscode.window.activeTextEditor;
  return `${document.uri.path.split("/").at(-1)}:${selection.start.line + 1}`;
}

test("a followed rule is changed in its file, and an edit there shows by itself", async () => {
  write("AGENTS.md", RULES);
  await cli("import");
  await open("src/api/orders.ts");
  const whileOpen = () => assert.ok(tabs().some(({ input }) => input instanceof vscode.TabInputTextDiff));
  await run(
    "supersede",
    { search: "declined" },
    { pick: "With new text" },
    { type: "Never retry a declined payment." },
    { pick: "Change AGENTS.md", whileOpen },
    { message: /Changed AGENTS.md/ },
  );
  assert.equal(read("AGENTS.md"), RULES.replace("card", "payment"));
  assert.match(await viewText("thisFile"), /declined payment/);

  await run("why", { search: "fifty lines" });
  await pressInPage("why", "AGENTS.md:2");
  assert.equal(activePlace(), "AGENTS.md:2");
  const removing = [{ search: "fifty lines" }, { pick: "Remove it from AGENTS.md" }];
  await run("deprecate", ...removing, { message: /Changed/, press: "Undo" });
  assert.match(read("AGENTS.md"), /fifty/);
  await run("deprecate", ...removing, { message: /Changed/ });
  assert.equal((await find("fifty lines")).status, "deprecated");
  assert.doesNotMatch(read("AGENTS.md"), /fifty/);

  await open("src/api/orders.ts");
  await waitForFileWatcher();
  write("AGENTS.md", "- Every export must be in UTC.\n");
  await eventually(async () => assert.match(await viewText("thisFile"), /must be in UTC/));
  await eventually(async () => assert.match(await viewText("review"), /removed from AGENTS.md/));
  await clickRow("review", "declined payment", { pick: "Keep it" });
  assert.match(await viewText("thisFile"), /declined payment/);
});

test("editing a rule saves no other unsaved text, and a file that must be edited by hand is in front", async () => {
  write("AGENTS.md", RULES);
  await cli("import");
  const document = await open("AGENTS.md");
  await vscode.window.activeTextEditor.edit((edit) =>
    edit.insert(new vscode.Position(0, 0), "- Always half a thought\n"),
  );
  const replacing = (type: string) => [{ search: "declined" }, { pick: "With new text" }, { type }];
  await run("supersede", ...replacing("Never retry a declined payment."), {
    pick: "Change AGENTS.md",
    shows: /unsaved/,
  });
  assert.deepEqual([read("AGENTS.md"), /half a thought\n.*payment/.test(document.getText())], [RULES, true]);

  await vscode.commands.executeCommand("workbench.action.files.revert");
  await run("supersede", ...replacing("See above."), { pick: "Open AGENTS.md at line 1" });
  assert.equal(activePlace(), "AGENTS.md:1");
  assert.equal(visibleText("holdfast-draft"), "See above.");
  await answering(() => vscode.commands.executeCommand("workbench.action.closeAllEditors"), {
    dialog: /not recorded/,
    press: "Discard",
  });
});

test("importing a copied rule file again says that it is followed from now on", async () => {
  write("AGENTS.md", RULES);
  await cli("import", "--copy");
  await run("import", { message: /nothing new to import. Later edits .* take effect by themselves/ });
  write("AGENTS.md", RULES.replace("fifty", "sixty"));
  assert.equal((await find("sixty lines")).status, "active");
});

test("a rule file that was never imported is announced once", async () => {
  write("src/AGENTS.md", RULES);
  await addMemory("Something.", "learning");
  await answering(runIdleJobs, { message: /has not imported the rules in src\/AGENTS.md/ });
  await addMemory("Something else.", "learning");
  await answering(runIdleJobs);
});

test("a name in a memory hovers and links, and Review shows what a change to it affects", async () => {
  write("src/ledger.ts", "// Rows.\nexport class LedgerWriter {}\n");
  write("src/app.ts", "// Start.\nnew LedgerWriter();\n");
  await addMemory("`LedgerWriter` buffers until it is closed.", "learning");
  await git("add", "-A");
  await git("commit", "-qm", "Work");
  assert.match(await hoverText(await open("src/app.ts"), 2, 8), /buffers until it is closed/);
  await run("why", { search: "buffers" });
  await pressInPage("why", "LedgerWriter");
  assert.equal(activePlace(), "ledger.ts:2");

  await waitForFileWatcher();
  for (const path of ["src/ledger.ts", "src/app.ts"]) write(path, read(path).replace("LedgerWriter", "JournalWriter"));
  await eventually(async () => {
    await runIdleJobs();
    assert.match(
      await viewText("review"),
      /LedgerWriter is now JournalWriter[^]*Affected by your changes[^]*which this change removes/,
    );
  });
  assert.match(pageText("why"), /LedgerWriter is now JournalWriter/);
});

test("a rule file is slimmed as a person changes the plan, a moved rule is edited in its file, and all is put back", async () => {
  const api = "- Handlers must stay under fifty lines, as the reviewers read each one whole before a release.\n";
  const rules = `# Shop\n\n## \`src/api/\`\n\n${api}- Never retry a declined card, since the bank then blocks the customer for a whole day.\n\n## Style\n\n- Prefer short names.\n`;
  write("AGENTS.md", rules);
  await cli("import");
  await run("overview");
  assert.match(pageText("overview"), /Codex.* load \d+ tokens in every conversation: AGENTS.md.*would save/s);
  const whileOpen = () => assert.ok(tabs().some(({ input }) => input instanceof vscode.TabInputTextDiff));
  await pressInPage(
    "overview",
    "Slim a Rule File…",
    { pick: "Style", shows: /with 1 section moved[^]*for src\/api\//, whileOpen },
    { type: "src/, *.css" },
    { pick: "Slim it", shows: /with 2 sections moved/ },
    { message: /AGENTS.md: from/ },
  );
  assert.match(read("AGENTS.md"), /work on `src\/` or `\*.css`, read/);

  await run("supersede", { search: "declined" }, { pick: "With new text" });
  await vscode.window.activeTextEditor.edit((edit) =>
    edit.replace(new vscode.Range(1, 0, 9, 0), "Never retry a declined payment."),
  );
  await run("saveDraft", { pick: "Change agent-rules/src-api.instructions.md" }, { message: /Changed/ });
  assert.equal((await find("declined payment")).provenance.file, "AGENTS.md");
  await run("slim", { pick: "Put back" }, { pick: "Put them back" }, { message: /2 sections put back/ });
  assert.equal(read("AGENTS.md"), rules.replace(/card.*/, "payment."));
});
