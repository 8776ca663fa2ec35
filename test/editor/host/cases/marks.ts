import assert from "node:assert/strict";
import { test } from "../runner";
import { hoverText, lensTitles } from "../support/documents";
import { open, setSetting } from "../support/workspace";

test("a file's constraint hovers on its first line and on the name in backticks, and nowhere else", async () => {
  const document = await open("src/api/orders.ts");
  assert.match(
    await hoverText(document, 1),
    /Constraint.*critical.*Sample Developer.*ago[^]*tenant filter[^]*\[Edit][^]*\[Supersede][^]*\[Why]/,
  );
  assert.match(await hoverText(document, 21, 15), /tenant filter/);
  assert.equal(await hoverText(document, 21, 4), "");
  assert.equal(await hoverText(document, 6), "");
  assert.doesNotMatch(await hoverText(document, 1), /cursors|Imports end|minor units/);
});

test("a line anchor hovers on its lines", async () => {
  const document = await open("src/api/orders.ts");
  const shown = [];
  for (const line of [13, 14, 15, 16]) shown.push((await hoverText(document, line)).includes("idempotency"));
  assert.deepEqual(shown, [false, true, true, false]);
});

test("hovers can be everywhere or off, and marks can be off", async () => {
  const document = await open("src/api/orders.ts");
  await setSetting("holdfast.hovers", "everywhere");
  assert.match(await hoverText(document, 6), /cursors/);
  assert.doesNotMatch(await hoverText(document, 6), /Imports end/);
  await setSetting("holdfast.hovers", "off");
  assert.equal(await hoverText(document, 1), "");
  await setSetting("holdfast.marks", false);
  assert.deepEqual(await lensTitles(document), []);
});

test("one lens counts a file's memories, and a file with none has no lens", async () => {
  assert.deepEqual(await lensTitles(await open("src/payments/money.ts")), ["1 constraint, 1 gotcha · 1 more"]);
  assert.deepEqual(await lensTitles(await open("README.md")), []);
});
