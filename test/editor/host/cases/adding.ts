import assert from "node:assert/strict";
import { test } from "../runner";
import { hoverText, visibleText } from "../support/documents";
import { run, runWith } from "../support/prompts";
import { addMemory, cli, find, open, uriOf } from "../support/workspace";

const DETAILS = "Private, priority";

test("adding from a folder offers that folder first", async () => {
  await runWith(
    "add",
    [uriOf("src/payments")],
    { type: "We chose one provider for all regions." },
    { accept: "Decision" },
    { accept: "This folder" },
  );
  const { type, anchors } = await find("one provider");
  assert.deepEqual([type, anchors.map(({ path }) => path)], ["decision", ["src/payments/"]]);
});

test("adding from a selection offers its lines first", async () => {
  await open("src/api/orders.ts", 6, 1, 8, 1);
  await run("add", { type: "Ids must be UUIDs." }, { accept: "Constraint" }, { accept: "The selected lines" });
  const { type, anchors } = await find("UUIDs");
  assert.deepEqual([type, anchors.map(({ startLine, endLine }) => [startLine, endLine])], ["constraint", [[6, 7]]]);
});

test("a credential is stopped, can be kept private, and can be forgotten", async () => {
  await run(
    "add",
    { type: `The staging key is ${"AKIA"}ABCDEFGHIJKLMNOP.` },
    { pick: "Learning" },
    { pick: "The whole project" },
    { dialog: /AWS/, press: "Keep It Private" },
  );
  assert.equal((await find("staging key")).private, true);
  await run("forget", { search: "staging key" }, { dialog: /Erase this memory/, press: "Forget" });
  assert.equal(await find("staging key"), undefined);
});

test("a contradiction is put to the user before it is stored", async () => {
  const { id } = await addMemory("Build with Node 22.", "decision");
  const addAndChoose = (text: string, choice: string) =>
    run(
      "add",
      { type: text },
      { pick: "Decision" },
      { pick: "The whole project" },
      { pick: choice, shows: /both set the Node version/ },
    );
  await addAndChoose("Build with Node 23.", "Cancel");
  assert.equal(await find("Node 23"), undefined);
  await addAndChoose("Build with Node 24.", "Supersede");
  assert.equal((await cli("why", id)).memory.supersededBy, (await find("Node 24")).id);
  await addAndChoose("Build with Node 26.", "Keep both");
  const { status, conflictsWith } = await find("Node 26");
  assert.deepEqual([status, conflictsWith], ["active", []]);
});

test("priority and metadata are set while adding", async () => {
  const text = "Invoices are numbered per country.";
  await run(
    "add",
    { type: text, press: DETAILS },
    { pick: "Priority", shows: /Keep private/ },
    { pick: "Critical" },
    { type: text, press: DETAILS, shows: /\(critical\)[^]*Invoices are/ },
    { pick: "Metadata" },
    { type: "level=3" },
    { type: text },
    { pick: "Decision" },
    { pick: "The whole project" },
  );
  const { priority, metadata } = await find("Invoices are");
  assert.deepEqual([priority, metadata], ["critical", { level: 3 }]);
});

test("a glossary term is added, and hovers on its word", async () => {
  const document = await open("src/api/orders.ts");
  const text = "Cart: what a customer has picked and not yet paid for.";
  await run(
    "add",
    { type: text, press: DETAILS },
    { pick: "Namespace" },
    { pick: "glossary" },
    { type: text },
    { pick: "Learning" },
    { pick: "This file" },
  );
  assert.equal((await find(text)).namespace, "glossary");
  assert.match(await hoverText(document, 12, 42), /Glossary[^]*not yet paid/);
});

test("a preference is added with no anchor, and the profile shows it", async () => {
  const text = "answers: short";
  await run(
    "add",
    { type: text, press: DETAILS },
    { pick: "Namespace" },
    { pick: "user/preferences" },
    { type: text },
    { pick: "Learning" },
  );
  assert.equal((await find(text)).namespace, "user/preferences");
  await run("showProfile");
  assert.match(visibleText("holdfast-profile"), /Preferences[^]*answers: short/);
});
