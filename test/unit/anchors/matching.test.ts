import fc from "fast-check";
import { minimatch } from "minimatch";
import { describe, expect, test } from "vitest";
import { formatAnchor } from "../../../src/core/model/anchors/anchor";
import { matchesGlob } from "../../../src/core/model/anchors/glob";
import { matchingAnchors } from "../../../src/core/model/anchors/match";
import { parseAnchor } from "../../../src/core/read/anchors/parse";
import { memoriesAt } from "../../../src/core/read/applicable/hover";
import { Project } from "../support/project";
import { seeded } from "../support/random";

const FILES = {
  "src/api/a.ts": "a\nb\nc\n",
  "app/[id]/page.tsx": "x\n",
  "odd/{a,b}.txt": "",
  "odd/C#": "",
  "odd/a:1": "",
};

describe("anchors", () => {
  test.each([
    ["./src", "folder", "src/"],
    ["src\\api", "folder", "src/api/"],
    ["new/", "folder", "new/"],
    ["src//api/../api/a.ts", "path", "src/api/a.ts"],
    ["$ROOT/src/api/a.ts", "path", "src/api/a.ts"],
    ["$ROOT/src/**", "glob", "src/**"],
    ["app/[id]/page.tsx", "path", "app/[id]/page.tsx"],
    ["odd/{a,b}.txt", "path", "odd/{a,b}.txt"],
    ["odd/C#", "path", "odd/C#"],
    ["odd/a:1", "path", "odd/a:1"],
    ["src/{a,b}.ts", "glob", "src/{a,b}.ts"],
    ["src/*/", "glob", "src/*/**"],
    ["./*.sql", "glob", "./*.sql"],
    ["!src/api", "glob", "!src/api/**"],
    [".", "glob", "**"],
    ["src/api/a.ts:2-3", "lines", "src/api/a.ts:2-3"],
    ["src/api/a.ts#L2-L3", "lines", "src/api/a.ts:2-3"],
    ["src/api/a.ts:2:7", "lines", "src/api/a.ts:2"],
    ["src/api/a.ts:2", "lines", "src/api/a.ts:2"],
    ["src/api/a.ts#Cart.total", "symbol", "src/api/a.ts#Cart.total"],
  ])("%s is a %s, stored as %s", async (text, kind, stored) => {
    const project = new Project().write(FILES);
    const anchor = parseAnchor((await project.session()).files, text.replace("$ROOT", project.root));
    expect([anchor.kind, formatAnchor(anchor)]).toEqual([kind, stored]);
  });

  test.each([
    [["src/**"], "src/.env", true],
    [["src/**"], "srcx/a.ts", false],
    [["src/*.ts"], "src/api/a.ts", false],
    [["src"], "src/api/new.ts", true],
    [["later"], "later/new.ts", true],
    [["*.sql"], "db/deep/1.sql", true],
    [["./*.sql"], "db/1.sql", false],
    [["Makefile"], "sub/Makefile", false],
    [["app/[id]/**"], "app/[id]/page.tsx", true],
    [["app/[id]/**"], "app/i/page.tsx", false],
    [["app/(auth)/*"], "app/(auth)/x", true],
    [["+(a|b)*"], "a", false],
    [["v{1..3}*"], "v2", false],
    [["src/{a,{b,c}}.?s"], "src/c.js", true],
    [["src/", "!*.test.ts"], "src/a.test.ts", false],
    [["src/", "!*.test.ts"], "lib/a.ts", false],
    [["!src/"], "lib/a.ts", true],
    [["!src/"], "src/a.ts", false],
  ])("%j on %s: %s", async (anchors, file, applies) => {
    const project = new Project().write(FILES);
    await project.add("M.", ...anchors.flatMap((anchor) => ["--anchor", anchor]));
    expect(await project.applying(file)).toEqual(applies ? ["M."] : []);
  });

  test("in a subfolder, a path starts there unless only the root has it", async () => {
    const project = Project.inGit(FILES);
    const anchors = ["a.ts", "../api", "app/", "*.md", "./*.ts", "new.ts"].flatMap((anchor) => ["--anchor", anchor]);
    const memory = await project.at("src/api").add("M.", ...anchors);
    expect(memory.anchors.map(formatAnchor)).toEqual([
      "src/api/a.ts",
      "src/api/",
      "app/",
      "*.md",
      "src/api/*.ts",
      "src/api/new.ts",
    ]);
    expect(project.changes()).toHaveLength(1);
    expect((await project.run("-C", "src", "for", "api/a.ts")).memories).toHaveLength(1);
  });

  test("globs agree with minimatch wherever their syntax is the same", () => {
    const piece = fc.constantFrom("a", "b", ".x", "*", "?", "{a,b}", "{a,{b,.x}}", "{a,b/a}");
    const segment = fc.oneof(
      fc.constant("**"),
      fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join("")),
    );
    const path = (part, minLength) => fc.array(part, { minLength, maxLength: 3 }).map((parts) => parts.join("/"));
    const file = path(fc.constantFrom("a", "b", "ab", ".x", "a.x"), 1);
    fc.assert(
      fc.property(
        path(segment, 2),
        file,
        (glob, name) => matchesGlob(glob, name, false) === minimatch(name, glob, { dot: true }),
      ),
      { seed: 1, numRuns: 2000 },
    );
  });

  test.each([false, true])("the index and a plain scan agree (ignoring case: %s)", async (ignoreCase) => {
    const random = seeded(7);
    const names = ["src", "Src", "api", "a.ts", "A.TS", "b.test.ts", ".env", "[id]", "ΟΔΟΣ", "x.d"];
    const wild = [
      "*",
      "**",
      "*.ts",
      "*.test.ts",
      "a.*",
      "?rc",
      "{src,api}",
      "*.{ts,d}",
      "{a.ts,api/*}",
      "ΟΔΟΣ*",
      "*s",
      "*.t?",
    ];
    const path = (parts) => Array.from({ length: 1 + random.below(3) }, () => random.pick(parts)).join("/");
    const anchor = () =>
      random.pick([
        path(names),
        `${path(names)}/`,
        `${path(names)}:1-2`,
        path([...names, ...wild]),
        path(wild),
        `!${path([...names, ...wild])}`,
      ]);
    const lines = Array.from({ length: 400 }, (_, index) => ({
      type: "gotcha",
      content: `M${index}`,
      anchors: Array.from({ length: 1 + random.below(2) }, anchor),
    }));
    const project = new Project();
    expect((await project.importLines(lines)).imported).toBe(400);

    const session = await project.session({ ignoreCase });
    const all = session.perform("listMemories", { limit: 1000 }).memories;
    for (let round = 0; round < 150; round++) {
      const file = path(names);
      const scanned = all.filter(({ anchors }) => matchingAnchors(anchors, file, ignoreCase).length > 0);
      const ids = (memories) => memories.map(({ id }) => id).sort();
      expect(scanned.length).toBeGreaterThan(0);
      expect(ids(session.perform("memoriesFor", { file }).memories), file).toEqual(ids(scanned));
    }
  });
});

describe("order", () => {
  test("priority, then nearness, then warnings, then confidence", async () => {
    const project = new Project().write(FILES);
    const memories = [
      { type: "learning", priority: "critical" },
      { type: "decision", priority: "important" },
      { type: "gotcha", anchors: ["src/api/a.ts:1-2"] },
      { type: "decision", anchors: ["src/api/a.ts:1"] },
      { type: "constraint", anchors: ["src/api/a.ts"] },
      { type: "gotcha", anchors: ["src/**"], confidence: 0.9 },
      { type: "gotcha", anchors: ["src/"] },
      { type: "constraint" },
    ].map((memory, index) => ({ ...memory, content: `${index}` }));
    await project.importLines(seeded(3).shuffled(memories));
    const found = (await project.run("for", "src/api/a.ts")).memories;
    expect(found.map(({ content }) => content)).toEqual(memories.map(({ content }) => content));
    expect(found[5].reasons).toEqual(["matches src/**"]);
  });
});

describe("modules", () => {
  test("one contributes its pins in order, then what it selects in its area", async () => {
    const project = new Project();
    const pins = [];
    for (const content of ["Pin 1", "Pin 2", "Pin 3"]) pins.push(await project.add(content, "--anchor", "far/"));
    await project.add("Sibling", "--anchor", "api/other.ts", "--confidence", "0.95");
    await project.add("Unsure", "--anchor", "api/other.ts", "--confidence", "0.5");
    await project.add("Other type", "--anchor", "api/other.ts", "--type", "decision");
    await project.add("Elsewhere", "--anchor", "web/");
    const { module } = await project.run(
      "module",
      "add",
      "API",
      "--file-pattern",
      "api/",
      "--type",
      "gotcha",
      "--min-confidence",
      "0.7",
    );
    expect(module).toMatchObject({
      priority: 5,
      selectors: { file_patterns: ["api/**"], memory_types: ["gotcha"], min_confidence: 0.7 },
    });
    for (const { id } of pins) await project.run("module", "pin", "api", id);
    await project.run("module", "pin", "api", pins[2].id, "--position", "1");
    await project.run("module", "pin", "api", pins[1].id, "--position", "2");

    expect(await project.applying("api/new.ts")).toEqual(["Pin 3", "Pin 2", "Pin 1", "Sibling"]);
    expect((await project.run("for", "api/new.ts")).memories[0].reasons).toEqual([
      "pinned to module API, which covers api/**",
    ]);
    expect(await project.applying("lib/x.ts")).toEqual([]);
    await project.run("module", "unpin", "api", pins[1].id);
    await project.run("module", "update", "api", "--type", "decision");
    expect(await project.applying("api/new.ts")).toEqual(["Pin 3", "Pin 1", "Other type"]);
    await project.run("module", "delete", "api");
    expect(await project.applying("api/new.ts")).toEqual([]);
    await project.run("restore", module.id);
    expect(await project.applying("api/new.ts")).toHaveLength(3);
  });

  test("stages, names and priorities decide which are on, and which comes first", async () => {
    const project = new Project();
    const modules = {
      staged: ["--stage", "PLAN", "--priority", "9"],
      both: ["--stage", "PLAN", "--file-pattern", "*.ts"],
      named: [],
    };
    for (const [name, options] of Object.entries(modules)) {
      await project.run("module", "add", name, ...options);
      await project.run("module", "pin", name, (await project.add(name, "--anchor", "far/")).id);
    }
    expect(await project.applying("a.ts")).toEqual([]);
    expect(await project.applying("a.ts", "--stage", "plan")).toEqual(["both", "staged"]);
    expect(await project.applying("a.md", "--stage", "plan")).toEqual(["staged"]);
    expect(await project.applying("a.md", "--module", "named")).toEqual(["named"]);
    expect(await project.refusal("module", "add", "NAMED")).toMatch(/exists already/);
    expect(await project.refusal("for", "a.ts", "--module", "other")).toMatch(/There are: both, named, staged/);
  });

  test("pins that a merge left tied can still be put in any order", async () => {
    const project = Project.inGit();
    const [a, b, c] = [await project.add("A"), await project.add("B"), await project.add("C")];
    await project.run("module", "add", "m");
    await project.diverge(
      () => project.run("module", "pin", "m", a.id),
      () => project.run("module", "pin", "m", b.id),
    );
    expect((await project.run("module", "pin", "m", c.id, "--position", "2")).module.pins).toEqual([a.id, c.id, b.id]);
  });
});

describe("hovers", () => {
  test.each([
    ["return this.db.query(sql)", 14, true],
    ["mydb.query(sql)", 6, false],
    ["db.queryAll(sql)", 4, false],
    ["db.query(sql)", 10, false],
    ["x = $scope", 6, true],
    ["a two words b", 4, false],
  ])("in %j at column %i: %s", (lineText, column, shown) => {
    const memory = {
      type: "gotcha",
      content: "Avoid `db.query()`, `$scope` and `two words`.",
      matched: [{ kind: "glob", path: "**" }],
    };
    expect(memoriesAt([memory], { line: 5, column, lineText }, "focused")).toHaveLength(Number(shown));
  });
});
