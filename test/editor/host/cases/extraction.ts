import assert from "node:assert/strict";
import { chatTest, test } from "../runner";
import { chat, modelRequests, newChat } from "../support/chat";
import { eventually } from "../support/extension";
import { progressBars, run } from "../support/prompts";
import { clickRow, pageText, viewText } from "../support/views";
import { find, read, write } from "../support/workspace";

test("comments are extracted from the palette", async () => {
  write(
    "src/db/client.ts",
    `// WARNING: The pool never closes idle connections by itself.\n${read("src/db/client.ts")}`,
  );
  await run("extract", { message: /1 proposal to review/ });
  assert.match(await viewText("review"), /Proposed by extraction[^]*The pool never closes/);
  await clickRow("review", "The pool");
  assert.match(pageText("why"), /src\/db\/client.ts:1-2.*Source WARNING: The pool/);
});

chatTest("a model reads any conversation on request, and an invented quote is dropped", async () => {
  const item = {
    type: "gotcha",
    content: "A rejected parcel still gets a 200.",
    quote: "answers 200 for a rejected parcel",
  };
  const invented = { ...item, content: "Invented.", quote: "nobody ever said these words" };
  await newChat({ text: "That is the carrier's doing." }, { text: JSON.stringify([item, invented]) });
  await chat("The carrier answers 200 for a rejected parcel.");
  await run("extractFromConversation", { message: /1 proposal to review. Dropped 1/ });
  assert.match(modelRequests().at(-1)[0].text, /quoted data[^]*rejected parcel[^]*carrier's doing/);
  assert.equal((await find("still gets a 200")).status, "candidate");
  assert.equal(await find("Invented"), undefined);
});

chatTest("long work shows its progress, and a cancel leaves nothing behind", async () => {
  const item = { type: "gotcha", content: "Nothing ships on a Friday afternoon.", quote: "closes at noon on Fridays" };
  await newChat({ text: "Noted." }, { text: JSON.stringify([item]), waitsForCancel: true });
  await chat("The warehouse closes at noon on Fridays.");
  const cancel = async () => {
    await eventually(() =>
      assert.deepEqual(
        [...progressBars].map(({ text }) => text),
        ["Extracting memories: asking Scripted Model"],
      ),
    );
    for (const bar of progressBars) bar.cancel();
  };
  await Promise.all([run("extractFromConversation", { message: /Cancelled. Nothing was changed./ }), cancel()]);
  assert.equal(await find("Nothing ships"), undefined);
});
