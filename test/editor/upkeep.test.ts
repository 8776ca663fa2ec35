import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { browserEditorUnavailable, chatTest, launchEditor, sampleWorkspace } from "./harness";
import { cli, hoverAt, openRow, pane, pressInRow, quickInput, row, showViews, soon, textOf } from "./screen";

describe.skipIf(browserEditorUnavailable())("upkeep", () => {
  let editor, folder;
  const find = (text) => cli(folder, "list").memories.find(({ content }) => content.includes(text));
  const review = () => textOf(pane(editor, "Review"));
  const page = () => textOf(editor.webview().locator("main"));
  const toasts = () => textOf(editor.page.locator(".notifications-toasts"));
  const act = (text, name) => pressInRow(editor, "Review", text, name);
  const edit = (path, change) => writeFileSync(join(folder, path), change(readFileSync(join(folder, path), "utf8")));

  beforeAll(async () => {
    folder = sampleWorkspace();
    editor = await launchEditor({ folder, settings: { "editor.minimap.enabled": false } });
    await editor.openFile("src/api/orders.ts");
    await showViews(editor);
    for (const title of ["This File", "All Memories"]) await pane(editor, title).locator(".pane-header h3").click();
  });
  afterAll(() => editor?.close());

  test("left alone, the editor finds what needs a person, and each row settles it", async () => {
    const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
    const lines = [
      { content: "Events go through Kafka." },
      { content: "Events go through RabbitMQ." },
      { content: "Always round invoice totals after summing.", anchors: ["src/api/"] },
      { content: "Round invoice totals only after summing.", anchors: ["src/payments/"] },
      { content: "The sandbox is down this week.", createdAt: daysAgo(10), ttl: "short" },
      { content: "Exports are read by the bank.", createdAt: daysAgo(500) },
    ];
    writeFileSync(
      join(folder, "old.jsonl"),
      lines.map((line) => JSON.stringify({ type: "decision", ...line })).join("\n"),
    );
    cli(folder, "import", "old.jsonl");
    edit("src/api/orders.ts", (text) => text.replace("idempotencyKey: order.id", "idempotencyKey: cart.id"));
    // This work waits for a pause, and rests for longer on a busy machine.
    await expect
      .poll(review, { timeout: 90_000 })
      .toMatch(/Code has changed[^]*Possible conflicts[^]*Proposed by consolidation[^]*Expired[^]*Long unverified/);
    await openRow(editor, "Review", "round invoice", /Merges \w{8}[^]*Merged from/);
    await editor.screenshot("review-all");

    await act("Insert the order", "Still True");
    await soon(review).not.toContain("Code has changed");
    await act("round invoice", "Approve");
    await soon(() => find("ound invoice").anchors).toHaveLength(2);
    await soon(review).not.toContain("consolidation");
    await act("sandbox", "Renew");
    await soon(review).not.toContain("Expired");
    await act("Exports are", "Why? Explain a Memory");
    await soon(page).toMatch(/Where it stands[^]*1 year ago, so in ranking its confidence counts as 0.29/);
    await editor.screenshot("standing");
    await editor.webview().getByRole("link", { name: "Promote" }).click();
    await soon(page).toContain("It is stable, because Sample Developer promoted it");
    await act("Exports are", "Still True");
    await soon(review).not.toContain("Long unverified");
    await row(editor, "Review", "Events go").click();
    await editor.answer("Kafka");
    await soon(() => pane(editor, "Review").count()).toBe(0);
    await editor.runCommand("View: Close All Editors");
  });

  test("a glossary term is added and hovers on its word, and the profile is shown", async () => {
    await editor.openFile("src/api/orders.ts");
    for (const [text, namespace, picks] of [
      ["Cart: what a customer has picked and not yet paid for.", "glossary", 3],
      ["answers: short", "user/preferences", 2],
    ]) {
      await editor.runCommand("Holdfast: Add Memory");
      await quickInput(editor).locator("input:visible").fill(text);
      await quickInput(editor)
        .getByRole("button", { name: /Private, priority/ })
        .click();
      await quickInput(editor).getByText("Keep private").waitFor();
      for (const answer of ["Namespace", namespace, ...Array(picks)]) await editor.answer(answer);
      await soon(() => find(text)?.namespace).toBe(namespace);
    }
    expect(await textOf(await hoverAt(editor, 12, 42))).toMatch(/Glossary[^]*not yet paid/);
    await editor.screenshot("glossary");
    await editor.page.keyboard.press("Escape");
    await editor.runCommand("Holdfast: Show My Profile");
    await soon(() => textOf(editor.page.locator(".editor-group-container .view-lines"))).toMatch(
      /Preferences[^]*answers: short/,
    );
  });

  test("comments are extracted from the palette", async () => {
    edit("src/db/client.ts", (text) => `// WARNING: The pool never closes idle connections by itself.\n${text}`);
    await editor.runCommand("Holdfast: Extract Memories from Comments and Commits");
    await soon(toasts).toContain("1 proposal to review");
    await soon(review).toMatch(/Proposed by extraction[^]*The pool never closes/);
    await openRow(editor, "Review", "The pool", /src\/db\/client.ts:1-2[^]*Source\s+WARNING: The pool/);
    await editor.screenshot("extracted");
  });

  chatTest("a model reads any conversation on request, and an invented quote is dropped", async () => {
    editor.scriptReply("That is the carrier's doing.");
    await editor.chat("The carrier answers 200 for a rejected parcel.");
    const item = {
      type: "gotcha",
      content: "A rejected parcel still gets a 200.",
      quote: "answers 200 for a rejected parcel",
    };
    editor.scriptReply(
      JSON.stringify([item, { ...item, content: "Invented.", quote: "nobody ever said these words" }]),
    );
    await editor.runCommand("Holdfast: Extract Memories from This Conversation");
    await soon(toasts).toMatch(/1 proposal to review. Dropped 1/);
    expect(editor.modelRequests().at(-1)[0].text).toMatch(/quoted data[^]*rejected parcel[^]*carrier's doing/);
    expect([find("still gets a 200").status, find("Invented")]).toEqual(["candidate", undefined]);
  });

  chatTest("long work shows its progress, and a cancel leaves nothing behind", async () => {
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.chat("The warehouse closes at noon on Fridays.");
    const item = {
      type: "gotcha",
      content: "Nothing ships on a Friday afternoon.",
      quote: "closes at noon on Fridays",
    };
    editor.scriptReply(JSON.stringify([item]), 10_000);
    await editor.runCommand("Holdfast: Extract Memories from This Conversation");
    await soon(toasts).toContain("Extracting memories: asking Scripted Model");
    await editor.page.locator(".notifications-toasts").getByRole("button", { name: "Cancel" }).click();
    await soon(toasts).toContain("Cancelled. Nothing was changed.");
    expect(find("Nothing ships")).toBeUndefined();
  });
});
