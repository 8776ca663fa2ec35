import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { browserEditorUnavailable, launchEditor, sampleWorkspace } from "./harness";
import { cli, pane, showViews, soon, textOf } from "./screen";

describe.skipIf(browserEditorUnavailable())("the Overview", () => {
  let editor, folder, server, address;
  const requests = [];
  const inPage = (selector) => editor.webview().locator(selector);
  // A repaint replaces the page's frame, and a read that meets it is simply tried again.
  const read = (selector) => () => textOf(inPage(selector));
  const labelOf = (name) => () =>
    inPage(`.map a[aria-label^="${name}:"]`).getAttribute("aria-label", { timeout: 2000 });
  const focused = () => inPage("body").evaluate(() => document.activeElement.getAttribute("aria-label"));

  beforeAll(async () => {
    server = createServer((request, response) => {
      requests.push(request.url);
      response.setHeader("Content-Type", "text/html").end("<!doctype html>");
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    folder = sampleWorkspace();
    editor = await launchEditor({ folder });
    await editor.openFile("src/api/orders.ts");
    await showViews(editor);
  });
  afterAll(async () => {
    await editor?.close();
    server?.close();
  });

  test("the view's button opens it, with folders sized by their files and the decisions in order", async () => {
    await soon(() => textOf(pane(editor, "This File"))).toContain("db.query");
    await pane(editor, "This File").locator(".pane-header").hover();
    await pane(editor, "This File").getByRole("button", { name: "Overview" }).click();
    await soon(labelOf("src/")).toMatch(/^src\/: 5 files, \d memories$/);
    const areaOf = async (name) => {
      const { width, height } = await inPage(`.tile:has(> a[aria-label^="${name}:"])`).boundingBox();
      return width * height;
    };
    await soon(async () => (await areaOf("src/")) / (await areaOf("migrations/"))).toBeCloseTo(5, 0);
    await soon(read(".legend")).toMatch(/Size is files[^]*none[^]*may be stale/);
    await soon(read(".decisions .replaced")).toMatch(/offset paging[^]*Superseded 2026/);
  });

  test("the keyboard alone goes into a folder, and back", async () => {
    const follow = async (label, heading) => {
      // The keys are pressed again if the page did not have the focus yet.
      await soon(async () => {
        if ((await read("h1")()) === heading) return true;
        await editor.page.keyboard.press("Tab");
        if (!(await focused())?.startsWith(label)) return false;
        await editor.page.keyboard.press("Enter");
        await expect.poll(read("h1"), { timeout: 5000 }).toBe(heading);
        return true;
      }).toBe(true);
    };
    await editor.runCommand("Holdfast: Overview");
    await follow("src/:", "shop/src");
    await follow("api/:", "shop/src/api");
    await soon(read(".memories")).toContain("tenant filter");
    expect(await read(".memories")()).not.toContain("migration");
    await follow("Back to shop", "shop");
  });

  test("it keeps up with a new memory, and with code that changes under one", async () => {
    cli(folder, "add", "The README is published as it is.", "--type", "gotcha", "--anchor", "README.md");
    await soon(labelOf("README.md")).toBe("README.md: 1 memory");
    const file = join(folder, "src/api/orders.ts");
    writeFileSync(file, readFileSync(file, "utf8").replace("idempotencyKey: order.id", "idempotencyKey: cart.id"));
    await expect.poll(labelOf("api/"), { timeout: 90_000 }).toContain("1 may be stale");
    await soon(read(".memories li:first-child")).toMatch(/Insert the order[^]*code changed/);
    await editor.screenshot("overview");
  });

  test("hostile memories and file names are shown, and never act", async () => {
    const hostile = `</a><img src=${address}/text> <a href="command:workbench.action.terminal.new">x</a><style>*{display:none}</style>`;
    const name = `"><img src=x onerror=alert(1)>`;
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "a.ts"), "");
    const { memory } = cli(folder, "add", "Soon replaced.", "--type", "decision");
    cli(folder, "supersede", memory.id, "--with", hostile, "--reason", hostile);
    await soon(read(".decisions > li:first-child > a")).toBe(hostile);
    await soon(read(".decisions > li:first-child q")).toBe(hostile);
    await soon(read(".map")).toContain(name);
    await soon(() =>
      inPage("main :is(img, style, script, [style]), main a:not([href^='command:holdfast.'])").count(),
    ).toBe(0);
  });

  test("the policy blocks images, styles and scripts that get into the page all the same", async () => {
    const inject = async (body, at) => {
      const add = (tag, properties) => body.appendChild(Object.assign(document.createElement(tag), properties));
      add("style", { textContent: "body { word-spacing: 7px }" });
      add("div", { innerHTML: '<p style="word-spacing: 9px"></p>' });
      add("script", { textContent: "document.body.dataset.ran = 'yes'" });
      await add("img", { src: at })
        .decode()
        .catch(() => undefined);
      const spacings = [body, body.querySelector("p[style]")].map((each) => getComputedStyle(each).wordSpacing);
      return [...spacings, body.dataset.ran];
    };
    const blocked = [];
    editor.page.on(
      "console",
      (message) => /Content Security Policy/.test(message.text()) && blocked.push(message.text()),
    );
    await soon(() => inPage("body").evaluate(inject, `${address}/overview`)).toEqual(["0px", "0px", undefined]);
    await soon(() => blocked.join()).toMatch(/\/overview[^]*default-src 'none'/);

    const unguarded = await editor.page.context().newPage();
    await unguarded.goto(`${address}/blank`);
    expect(await unguarded.locator("body").evaluate(inject, `${address}/control`)).toEqual(["7px", "9px", "yes"]);
    await unguarded.close();
    expect(requests.filter((url) => /text|overview|control/.test(url))).toEqual(["/control"]);
  });

  test("a superseded decision clicks through to its Why page", async () => {
    await inPage(".replaced a:has-text('offset paging')").click();
    await editor.page.locator(".tab", { hasText: "Why: Orders are listed" }).waitFor();
    await editor.page.locator(".tab", { hasText: "Holdfast Overview" }).click({ button: "middle" });
    await soon(read("main")).toMatch(/Superseded by [0-9a-f]{8}[^]*offset paging/);
  });
});
