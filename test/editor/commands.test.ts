import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { browserEditorUnavailable, launchEditor, sampleWorkspace } from "./harness";
import {
  cli,
  fromExplorerMenu,
  hoverAt,
  paletteOf,
  pane,
  pressInRow,
  quickInput,
  row,
  showViews,
  soon,
  textOf,
} from "./screen";

describe.skipIf(browserEditorUnavailable())("commands", () => {
  let editor, folder;
  const memories = (...args) => cli(folder, "list", ...args).memories;
  const find = (text) => memories("--include-superseded").find(({ content }) => content.includes(text));
  const all = () => textOf(pane(editor, "All Memories"));
  const changeCount = () => readdirSync(join(folder, ".holdfast/journal"), { recursive: true }).length;
  const dialog = () => editor.page.locator(".monaco-dialog-box");
  const run = async (title, ...answers) => {
    await editor.runCommand(`Holdfast: ${title}`);
    for (const answer of answers) await editor.answer(answer);
  };
  const typeUntilAutoSaved = async (tab, text) => {
    await editor.page.keyboard.type(text);
    await soon(() => textOf(editor.page.locator(".editor-group-container .view-lines"))).toContain(text);
    // A tab is marked as dirty a moment after the keystroke, and looks saved until then.
    await editor.page.waitForTimeout(1500);
    await soon(() => tab.getAttribute("class")).not.toContain("dirty");
  };

  beforeAll(async () => {
    folder = sampleWorkspace();
    editor = await launchEditor({ folder, settings: { "files.autoSave": "afterDelay", "files.autoSaveDelay": 100 } });
    await editor.openFile("src/api/orders.ts");
  });
  afterAll(() => editor?.close());

  test("adding from a folder in the Explorer, and from a selection, offers that place first", async () => {
    await fromExplorerMenu(editor, "payments", "Add Memory", () => quickInput(editor).isVisible());
    for (const answer of ["We chose one provider for all regions.", undefined, undefined]) await editor.answer(answer);
    await soon(() => find("one provider")).toMatchObject({ type: "decision", anchors: [{ path: "src/payments/" }] });

    await editor.openFile("src/api/orders.ts");
    await editor.goTo(6);
    await editor.page.keyboard.press("Shift+ArrowDown");
    await editor.page.keyboard.press("Shift+ArrowDown");
    await run("Add Memory", "Ids must be UUIDs.", undefined, undefined);
    await soon(() => find("UUIDs")).toMatchObject({ type: "constraint", anchors: [{ startLine: 6, endLine: 7 }] });
    await showViews(editor);
  });

  test("long text is edited in a tab, and only saving by hand writes it", async () => {
    const before = changeCount();
    await run("Edit Memory", "UUIDs", "Text");
    const tab = editor.page.locator(".tab.active", { hasText: "Edit memory.md" });
    await tab.waitFor();
    await editor.goTo(1, 100);
    await typeUntilAutoSaved(tab, " Old carts had numbers.");
    await editor.screenshot("draft");
    expect(changeCount()).toBe(before);
    await editor.page.keyboard.press("ControlOrMeta+s");
    await tab.waitFor({ state: "hidden" });
    expect(find("UUIDs").content).toBe("Ids must be UUIDs. Old carts had numbers.");
    expect(changeCount()).toBe(before + 1);
  });

  test("saving by hand just as Auto Save starts records the last keystrokes", async () => {
    const { id } = cli(folder, "add", "Pauses:", "--type", "learning").memory;
    const tab = editor.page.locator(".tab", { hasText: "Edit memory.md" });
    for (const pause of [40, 55, 70, 85, 100]) {
      await run("Edit Memory", "Pauses", "Text");
      await tab.waitFor();
      await editor.goTo(1, 100);
      await editor.page.keyboard.insertText(` ${pause}`);
      await editor.page.waitForTimeout(pause);
      await editor.page.keyboard.press("ControlOrMeta+s");
      await tab.waitFor({ state: "hidden" });
    }
    expect(find("Pauses").content).toBe("Pauses: 40 55 70 85 100");
    cli(folder, "forget", "--yes", id);
  });

  test("closing a draft that was only saved automatically asks before it is lost", async () => {
    await run("Add Memory", undefined);
    const tab = editor.page.locator(".tab.active", { hasText: "New memory.md" });
    await tab.waitFor();
    await editor.goTo(1);
    await typeUntilAutoSaved(tab, "Refunds take a day.");
    await editor.runCommand("View: Close Editor");
    await dialog().getByRole("button", { name: "Record" }).click();
    await editor.answer("Learning");
    await editor.answer();
    await soon(() => find("Refunds take")).toMatchObject({ type: "learning" });
  });

  test("priority is edited, and one memory supersedes another", async () => {
    await run("Edit Memory", "Refunds", "Priority", "Critical");
    await soon(() => find("Refunds take").priority).toBe("critical");
    await run("Supersede Memory", "slow checkouts", "existing", "one provider", undefined);
    await soon(() => find("slow checkouts").supersededBy).toBe(find("one provider").id);
  });

  test("a credential is stopped, can be kept private, and can be forgotten", async () => {
    await run("Add Memory", `The staging key is ${"AKIA"}ABCDEFGHIJKLMNOP.`, undefined, undefined);
    await dialog().getByRole("button", { name: "Keep It Private" }).click();
    await soon(() => find("staging key")?.private).toBe(true);
    await run("Forget Memory for Good", "staging key");
    await dialog().getByRole("button", { name: "Forget" }).click();
    await soon(() => find("staging key")).toBeUndefined();
  });

  test("a private memory is shared", async () => {
    cli(folder, "add", "Carts expire overnight.", "--type", "gotcha", "--private");
    await run("Share Private Memory", "Carts expire");
    await dialog().getByRole("button", { name: "Share" }).click();
    await soon(() => find("Carts expire").private).toBe(false);
    await soon(() => paletteOf(editor)).not.toContain("Share Private Memory…");
  });

  test("a module is created, pinned to and reordered", async () => {
    await run("Create Module", "Checkout", "src/api/**");
    await run("Pin Memory to Module", "Refunds", "Checkout");
    await run("Pin Memory to Module", "UUIDs", "Checkout");
    const module = () => cli(folder, "module", "list").modules.find(({ name }) => name === "Checkout");
    await soon(() => module()?.pins).toEqual([find("Refunds").id, find("UUIDs").id]);
    await run("Group Memories By", "Module");
    await soon(all).toMatch(/Checkout[^]*Refunds[^]*UUIDs/);
    await row(editor, "All Memories", "UUIDs").hover();
    await editor.screenshot("modules");
    await pressInRow(editor, "All Memories", "UUIDs", "Move Up");
    await soon(all).toMatch(/Checkout[^]*UUIDs[^]*Refunds/);
    await run("Edit Module", "Checkout", "Priority", "2");
    await soon(() => module().priority).toBe(2);
    await run("Group Memories By", "Type");
  });

  test("All Memories filters, shows superseded memories, and shows the past", async () => {
    await run("Filter Memories", "paging");
    await soon(all).toContain("No memories match");
    await run("Show Superseded Memories");
    await soon(all).toContain("(superseded) Orders are listed with offset paging");
    await run("Hide Superseded Memories");
    await run("Show Memories As Of", "2026-10-01");
    await soon(all).toMatch(/as of 2026-10-01[^]*\sOrders are listed with offset paging/);
    expect(await all()).not.toContain("(superseded)");
    await editor.screenshot("as-of");
    await run("Clear Filter and Date");
  });

  test("a memory is deprecated, and a deletion is undone", async () => {
    await run("Deprecate Memory", "Carts expire", "They no longer do.");
    await soon(() => find("Carts expire").status).toBe("deprecated");
    await run("Delete Memory", "Refunds");
    await soon(() => find("Refunds")).toBeUndefined();
    await editor.page.getByRole("button", { name: "Undo", exact: true }).click();
    await soon(() => find("Refunds")?.status).toBe("active");
  });

  test("changes that git discarded are restored", async () => {
    execFileSync("git", ["clean", "-fdq"], { cwd: folder });
    await soon(() => textOf(pane(editor, "This File"))).not.toContain("UUIDs");
    await run("Restore Deleted or Discarded Memories");
    await quickInput(editor).getByText("Discarded before a commit").waitFor();
    await editor.screenshot("restore");
    await quickInput(editor)
      .getByRole("checkbox", { name: /toggle all/i })
      .click();
    await quickInput(editor).getByRole("button", { name: "OK" }).click();
    await soon(() => find("UUIDs")?.content).toBe("Ids must be UUIDs. Old carts had numbers.");
    expect(find("staging key")).toBeUndefined();
  });

  test("memory text is shown, and never acts, in a hover and on the Why page", async () => {
    const hostile =
      "[run](command:workbench.action.terminal.new) ![x](http://127.0.0.1:9/x.png) <img src=x> Array<string> $(zap)";
    cli(folder, "add", hostile, "--type", "gotcha", "--anchor", "src/db/client.ts");
    await editor.openFile("src/db/client.ts");
    await soon(() => textOf(pane(editor, "This File"))).toContain("[run]");
    const hover = await hoverAt(editor, 1);
    expect(await textOf(hover)).toContain(hostile);
    expect(await hover.locator("a").allInnerTexts()).toEqual(["Edit", "Supersede", "Why"]);
    expect(await hover.locator("img").count()).toBe(0);
    await hover.getByRole("link", { name: "Why" }).click();
    await soon(() => textOf(editor.webview().locator(".content"))).toBe(hostile);
    expect(await editor.webview().locator("img").count()).toBe(0);
  });

  test("adding from the cursor offers the symbol, whose change is then marked, shown and settled", async () => {
    await editor.runCommand("View: Close All Editors");
    await editor.openFile("src/payments/money.ts");
    await editor.goTo(4, 5);
    await run("Add Memory", "Round once, after scaling.", undefined);
    await soon(() => textOf(quickInput(editor).locator(".focused"))).toContain("money.ts#toMinorUnits");
    await editor.screenshot("add-symbol");
    await editor.answer();
    await soon(() => textOf(pane(editor, "This File"))).toContain("on toMinorUnits");

    const file = join(folder, "src/payments/money.ts");
    writeFileSync(file, readFileSync(file, "utf8").replace("Math.round", "Math.floor"));
    await soon(() => textOf(pane(editor, "This File"))).toContain("code changed");
    const hover = await hoverAt(editor, 4, 1);
    expect(await textOf(hover)).toMatch(/Code changed[^]*- +return Math.round[^]*\+ +return Math.floor/);
    await editor.screenshot("stale-hover");
    await hover.getByRole("link", { name: "Why" }).click();
    await soon(() => textOf(editor.webview().locator(".diff .added"))).toContain("Math.floor");
    await editor.screenshot("stale");
    await editor.webview().getByRole("link", { name: "Still true" }).click();
    await soon(() => textOf(pane(editor, "This File"))).not.toContain("code changed");

    writeFileSync(file, "export const RATE = 100;\n");
    await soon(() => textOf(pane(editor, "This File"))).toContain("code missing");
    await editor.screenshot("missing");
    await run("Verify Memory: Still True", "Round once", "src/payments/money.ts#RATE");
    await soon(() => find("Round once").anchors).toMatchObject([{ symbol: "RATE" }]);
  });

  test("a contradiction is put to the user before it is stored", async () => {
    const { memory } = cli(folder, "add", "Build with Node 22.", "--type", "decision");
    const addAndChoose = async (text, choice) => {
      await run("Add Memory", text, undefined);
      await quickInput(editor).getByText("The whole project").click();
      await quickInput(editor)
        .getByText(/both set the Node version/)
        .first()
        .waitFor();
      await editor.screenshot("conflict");
      await editor.answer(choice);
    };
    await addAndChoose("Build with Node 23.", "Cancel");
    await addAndChoose("Build with Node 24.", "Supersede");
    await soon(() => find("Node 24")?.id).toBeDefined();
    expect([find("Node 23"), cli(folder, "why", memory.id).memory.supersededBy]).toEqual([
      undefined,
      find("Node 24").id,
    ]);
    await addAndChoose("Build with Node 26.", "Keep both");
    await soon(() => find("Node 26")).toMatchObject({ status: "active", conflictsWith: [] });
  });

  test("priority and metadata are set while adding, and search finds it as it is typed", async () => {
    await run("Add Memory");
    await quickInput(editor).locator("input:visible").fill("Invoices are numbered per country.");
    for (const answers of [
      ["Priority", "Critical"],
      ["Metadata", "level=3"],
    ]) {
      await quickInput(editor)
        .getByRole("button", { name: /Private, priority/ })
        .click();
      await quickInput(editor).getByText("Keep private").waitFor();
      for (const answer of answers) await editor.answer(answer);
    }
    for (let step = 0; step < 3; step++) await editor.answer();
    await soon(() => find("Invoices are")).toMatchObject({ priority: "critical", metadata: { level: 3 } });

    await run("Search Memories");
    await quickInput(editor).getByText("Invoices are").waitFor();
    await editor.page.keyboard.type("ordres chargi", { delay: 20 });
    await soon(() => textOf(quickInput(editor).locator(".focused"))).toContain("Insert the order before charging");
    await editor.screenshot("search");
    await editor.answer("where:level=3 invoice");
    await soon(() => textOf(editor.webview().locator(".content"))).toContain("Invoices are numbered");
    await editor.runCommand("View: Close All Editors");
    await editor.openFile("src/api/orders.ts");
    await run("Preview Context", "How are invoices numbered?");
    await soon(() => textOf(editor.page.locator(".editor-group-container").last())).toMatch(/Invoices\s+are/);
    await editor.screenshot("preview");
  });

  test("Review names a damaged file, and settles a concurrent edit", async () => {
    const git = (...args) => execFileSync("git", args, { cwd: folder });
    const commit = () => (git("add", "-A"), git("commit", "-qm", "Work"));
    const { id } = find("UUIDs");
    commit();
    git("checkout", "-qb", "other");
    cli(folder, "update", id, "--content", "Ids must be ULIDs.");
    commit();
    git("checkout", "-q", "main");
    cli(folder, "update", id, "--content", "Ids must be version 7 UUIDs.");
    commit();
    git("merge", "-q", "--no-edit", "other");
    writeFileSync(join(folder, ".holdfast/journal/2026-09/broken.json"), "{");
    await soon(() => textOf(pane(editor, "Review"))).toMatch(/Damaged change file\s*broken.json[^]*edited in 2 ways/);
    await row(editor, "Review", "edited in 2 ways").click();
    await quickInput(editor).getByText("in force now").waitFor();
    await editor.screenshot("review");
    await editor.answer("ULIDs");
    await soon(() => textOf(pane(editor, "Review"))).not.toContain("edited in");
    expect(find("Ids must be").content).toBe("Ids must be ULIDs.");
  });
});

describe.skipIf(browserEditorUnavailable())("other kinds of window", () => {
  test("Restricted Mode shows memories, writes nothing and feeds no model", async ({ onTestFinished }) => {
    const folder = sampleWorkspace();
    const editor = await launchEditor({ folder, restricted: true });
    onTestFinished(() => editor.close());
    await editor.openFile("src/api/orders.ts");
    await showViews(editor);
    await soon(() => textOf(pane(editor, "This File"))).toContain("db.query");
    expect(await (await hoverAt(editor, 1)).locator("a").allInnerTexts()).toEqual(["Why"]);
    await editor.screenshot("restricted");
    await editor.page.keyboard.press("Escape");
    await soon(() => paletteOf(editor)).toContain("Why? Explain a Memory");
    expect((await paletteOf(editor)).filter((title) => /^(Add|Edit|Delete|Import|Copy)/.test(title))).toEqual([]);
    await editor.restart();
    expect(existsSync(join(folder, ".holdfast/local"))).toBe(false);
    expect(existsSync(join(folder, ".git/holdfast"))).toBe(false);
  });

  test("with no folder, the views and commands say what to do", async ({ onTestFinished }) => {
    const editor = await launchEditor();
    onTestFinished(() => editor.close());
    await showViews(editor);
    await soon(() => textOf(pane(editor, "All Memories"))).toContain("Open Folder");
    await soon(() => paletteOf(editor)).toEqual(["Get Started", "Set What Agents May Write…", "Show Log"]);
    const firstStep = editor.page.locator(".gettingStartedContainer .monaco-button", { hasText: "Add a Memory" });
    // A busy editor may not have read the walkthrough yet.
    await expect
      .poll(
        async () => {
          await editor.runCommand("Holdfast: Get Started");
          await firstStep.waitFor({ timeout: 10_000 });
          return true;
        },
        { timeout: 60_000 },
      )
      .toBe(true);
    await soon(() => textOf(editor.page.locator(".tab.active"))).not.toContain("VS Code");
    await firstStep.click();
    await soon(() => textOf(editor.page.locator(".notifications-toasts"))).toContain("Open a folder first");
    await editor.runCommand("Holdfast: Show Log");
    await soon(() => textOf(editor.page.locator(".panel .view-lines"))).toMatch(
      /\[warning\]\s+Open\s+a\s+folder\s+first/,
    );
    await editor.screenshot("no-folder");
  });
});
