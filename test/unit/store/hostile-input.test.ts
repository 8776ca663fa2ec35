import { symlinkSync, truncateSync } from "node:fs";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { attempt, HoldfastError } from "../../../src/core/base/errors";
import { toHtml } from "../../../src/core/base/text/html";
import { toMarkdown } from "../../../src/core/base/text/markdown";
import { buildMessages } from "../../../src/core/features/chat/prompt";
import { renderPack } from "../../../src/core/features/packs/render";
import { matchingAnchors } from "../../../src/core/model/anchors/match";
import { storedAnchorSchema } from "../../../src/core/model/anchors/schema";
import { readChange } from "../../../src/core/model/changes/read";
import { parseAnchor } from "../../../src/core/read/anchors/parse";
import { Project } from "../support/project";
import { seeded } from "../support/random";

const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));

describe("limits and escapes", () => {
  const anchored = (...anchors) => [
    "add",
    "M.",
    "--type",
    "gotcha",
    ...anchors.flatMap((anchor) => ["--anchor", anchor]),
  ];
  test.each([
    ["long content", ["add", "x".repeat(10_001), "--type", "gotcha"], /limit of 10,000 characters/],
    [
      "many anchors",
      anchored(...Array.from({ length: 101 }, (_, index) => `f${index}`)),
      /101 anchors; the limit is 100/,
    ],
    ["a long glob", anchored(`*${"a".repeat(1024)}`), /limit is 1,024/],
    ["many brace groups", anchored("{a,b}".repeat(40)), /limit of 256 expansions/],
    ["a path above", anchored("../x"), /outside the workspace/],
    ["a path above, with backslashes", anchored("src\\..\\..\\x"), /outside the workspace/],
    ["an absolute path", anchored("/etc/passwd:1-2"), /outside the workspace/],
    ["a drive", anchored("C:\\Windows"), /outside the workspace/],
    ["a glob above", anchored("{a,..}/*"), /outside the workspace/],
    ["a backward range", anchored("a.ts:9-3"), /impossible line range/],
    ["lines of a glob", anchored("*.ts:1-2"), /belong to one file/],
    ["a file outside", ["for", "../x"], /outside the workspace/],
  ])("%s is refused", async (_, args, cause) => {
    expect(await new Project().refusal(...args)).toMatch(cause);
  });

  test("what is at a limit is accepted, and cannot then be pushed past it", async () => {
    const project = new Project();
    const anchors = [
      "{a,b}".repeat(8),
      `*${"a".repeat(1023)}`,
      ...Array.from({ length: 98 }, (_, index) => `f${index}`),
    ];
    const { id } = await project.add("😀".repeat(10_000), ...anchors.flatMap((anchor) => ["--anchor", anchor]));
    expect(await project.refusal("update", id, "--anchor", "more")).toMatch(/limit is 100/);
  });

  test("a change file that is too large, or whose anchor leaves the workspace, is set aside", async () => {
    const project = new Project();
    await project.add("M.", "--anchor", "inside");
    const [file] = project.files(".holdfast/journal");
    project.write({
      [file]: project.read(file).replace("inside", "../outside"),
      ".holdfast/journal/9999-01/big.json": "",
    });
    truncateSync(project.path(".holdfast/journal/9999-01/big.json"), 33 * 1024 * 1024);
    expect((await project.run("doctor")).problems.map(({ message }) => message).join()).toMatch(
      /outside the workspace.*33 MB; the limit is 32/,
    );
  });

  test("nothing is read through a link that leaves the workspace", async () => {
    const project = new Project().write({ "real.ts": "inside" });
    symlinkSync(new Project().write({ "key.txt": "outside" }).root, project.path("out"));
    symlinkSync("real.ts", project.path("alias.ts"));
    const { files } = await project.session();
    expect([files.read("out/key.txt"), files.kindOf("out"), files.read("alias.ts")]).toEqual([
      undefined,
      undefined,
      "inside",
    ]);
  });

  test("a change at the top of the clock does not stop later edits", async () => {
    const project = new Project();
    const { id } = await project.add("First.");
    const [file] = project.files(".holdfast/journal");
    project.write({
      [file]: JSON.stringify({ ...project.changes()[0], clock: 2 ** 48, time: "2999-01-01T00:00:00Z" }),
    });
    expect((await project.run("update", id, "--content", "Second.")).memory.content).toBe("Second.");
  });
});

describe("memory text is data", () => {
  const markup = madeOf(
    "[a](command:x)",
    "![i](http://h/i)",
    "<img src=x>",
    "`",
    "``",
    "```",
    "\n",
    "\n\n",
    "\\",
    " ",
    "    ",
    "~~~",
    "http://h.io",
    "[r]: http://h",
    "[r]",
    "&lt;",
    "|",
    "#",
    "a",
  );

  test("in Markdown it makes no link, image or HTML", () => {
    const markdown = new MarkdownIt({ html: true });
    fc.assert(
      fc.property(markup, (text) => {
        const rendered = markdown.render(`${toMarkdown(text)}\n\nEND`);
        expect(rendered.replace(/<\/?(p|code|pre|br)>/g, "")).not.toContain("<");
        expect(rendered).toMatch(/<p>END<\/p>\n$/);
      }),
      { seed: 1, numRuns: 3000 },
    );
    expect(markdown.render(toMarkdown("Use Array<string> or `a<b>`."))).toBe(
      "<p>Use Array&lt;string&gt; or <code>a&lt;b&gt;</code>.</p>\n",
    );
  });

  test("in HTML it makes no element but code", () => {
    fc.assert(
      fc.property(
        markup,
        (text) =>
          !toHtml(text)
            .markup.replace(/<\/?(code|pre)>/g, "")
            .includes("<"),
      ),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("in a terminal or an export it has no control character, and JSON still gives it back", async () => {
    const project = new Project();
    const text = "a\u001b]0;title\u0007\u001b[2J\u009b31m\u202eb";
    const { id } = await project.add(text, "--meta", `k=${text}`);
    for (const args of [
      ["list"],
      ["for", "x"],
      ["why", id],
      ["list", "--json"],
      ["export"],
      ["context", "--explain"],
      ["search", "title"],
      ["why", text],
      ["delete", id],
      ["restore"],
    ]) {
      const { out, error } = await project.raw(...args);
      expect(out + error).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    }
    await project.run("restore", id);
    expect((await project.get(id)).content).toBe(text);
  });

  test("in a pack it makes no link or image, and stays in its own item", () => {
    const markdown = new MarkdownIt({ html: true });
    const memory = (id, content) => ({
      id,
      type: "gotcha",
      content,
      priority: "normal",
      namespace: "rules",
      anchors: [],
      disputedWith: [],
      conflictsWith: [],
      provenance: {},
    });
    fc.assert(
      fc.property(markup, madeOf("\n---", "\n===", "\n# ", "\n- [aaaaaaaa] ", "\n> ", "\n- ", "a"), (text, more) => {
        const pack = renderPack([memory("a".repeat(32), `x${text}${more}`.trim()), memory("b".repeat(32), "END")]);
        const tokens = markdown.parse(pack, {});
        expect(markdown.render(pack)).not.toMatch(/<(a|img)\b/);
        expect(tokens.filter(({ type, level }) => level <= 1 && /^(heading|list_item)_open/.test(type))).toHaveLength(
          4,
        );
        const material = { task: "answer", question: "", files: [], excerpts: [], history: [] } as const;
        expect(markdown.parse(buildMessages(material, pack, 0).messages[0].text, {}).at(-1)).toMatchObject({
          type: "fence",
          content: pack,
        });
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe("fuzzing", () => {
  test("the anchor parser gives an anchor that can be stored and matched, or a clear refusal", async () => {
    const { files } = await new Project().write({ "src/a.ts": "" }).session();
    const pieces = madeOf(
      "src",
      "a.ts",
      "/",
      "\\",
      "..",
      ".",
      "*",
      "**",
      "?",
      "{",
      "}",
      ",",
      "[",
      "]",
      "!",
      ":",
      "1",
      "-",
      "#",
      "\0",
      "\n",
      "C:",
      " ",
      "\ud800",
    );
    let accepted = 0;
    fc.assert(
      fc.property(fc.oneof(pieces, fc.string({ unit: "binary" })), (text) => {
        const anchor = attempt(() => parseAnchor(files, text));
        if (anchor instanceof HoldfastError) return;
        accepted++;
        expect(storedAnchorSchema.parse(anchor)).toEqual(anchor);
        expect(anchor.path).not.toMatch(/(^|\/)\.\.(\/|$)|^\//);
        matchingAnchors([anchor], "src/a.ts", false);
      }),
      { seed: 1, numRuns: 4000 },
    );
    expect(accepted).toBeGreaterThan(500);
  });

  test("whatever a change file holds, the store opens, answers and names it or uses it", async () => {
    const random = seeded(5);
    const samples = new Project("test/fixtures/format-1").changes();
    const values = fc.sample(
      fc.oneof(
        fc.jsonValue({ maxDepth: 2 }),
        fc.constantFrom("", "\0", "\ud800", "__proto__", -1, 1e308, "0".repeat(32), "memory.forget"),
      ),
      { seed: 1, numRuns: 200 },
    );
    const ids = samples.flatMap(({ id, operations }) => [id, ...operations.map((operation) => operation.id)]);
    const places = (value) =>
      value && typeof value === "object"
        ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
        : [];
    const project = new Project();
    let unusable = 0;
    for (let index = 0; index < 800; index++) {
      const change = structuredClone(random.pick(samples));
      const [holder, key] = random.pick(places(change));
      if (random.chance(0.1))
        Object.defineProperty(holder, random.pick(["__proto__", "constructor"]), {
          value: holder[key],
          enumerable: true,
        });
      else
        holder[key] = random.chance(0.2)
          ? undefined
          : /^(id|by|module)$/.test(key)
            ? random.pick(ids)
            : random.pick(values);
      const whole = JSON.stringify(change);
      const text = random.chance(0.05) ? whole.slice(0, random.below(whole.length)) : whole;
      if (!("change" in readChange(text))) unusable++;
      project.write({ [`.holdfast/journal/2026-01/${index}.json`]: text });
    }
    project.write({ ".holdfast/journal/2026-01/deep.json": `${"[".repeat(100_000)}${"]".repeat(100_000)}` });

    const { problems } = await project.run("doctor");
    expect(problems.filter(({ kind }) => kind === "damaged" || kind === "newer")).toHaveLength(unusable + 1);
    const { memories } = await project.run("list", "--include-superseded");
    expect(memories.length).toBeGreaterThan(0);
    for (const args of [
      ["for", "src/a.ts"],
      ["review"],
      ["restore"],
      ["task", "list", "--all"],
      ["module", "list"],
      ["export", "--history"],
      ...memories.map(({ id }) => ["why", id]),
    ]) {
      expect((await project.raw(...args)).status).toBe(0);
    }
  });
});
