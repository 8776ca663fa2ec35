import { readdirSync, readFileSync } from "node:fs";
import { format } from "prettier";
import { describe, expect, test } from "vitest";
import { shifted } from "../../../src/core/analysis/anchors/shift";
import { dialectOf, fingerprint } from "../../../src/core/analysis/code/fingerprint";
import { locate } from "../../../src/core/analysis/code/locate";
import { takeSnapshot } from "../../../src/core/analysis/code/snapshot";
import { Source } from "../../../src/core/analysis/code/source";
import { enclosingSymbol, findSymbol } from "../../../src/core/analysis/code/symbols";

/** A text in which the lines that start with `>` are the anchor. */
function marked(text) {
  const lines = text.split("\n");
  const range = {
    startLine: lines.findIndex((line) => line.startsWith(">")) + 1,
    endLine: lines.findLastIndex((line) => line.startsWith(">")) + 1,
  };
  return { source: new Source(text.replace(/^>/gm, "")), range };
}

function expectFound(before, after, verdict, mayQuote = true) {
  const [then, now] = [marked(before), marked(after)];
  const codeMatch = locate(now.source, takeSnapshot(then.source, then.range, mayQuote));
  if (verdict === "missing") expect(codeMatch).toBeUndefined();
  else expect(codeMatch).toMatchObject({ ...now.range, same: verdict === "same" });
}

const LOAD = "function load(path) {\n  const file = open(path);\n";
const SAVE = "function save(path, data) {\n  const file = create(path, data);\n";
const CLOSE = "  file.flushBuffers();\n  file.close();\n";
const mark = (text) => text.replace(/^(?=.)/gm, ">");
const filler = (name, amount) =>
  Array.from({ length: amount }, (_, index) => `${name}(${index}, "${name} ${index}");\n`).join("");

describe("lines", () => {
  const BEFORE = `${LOAD}>  const text = file.read('utf8');\n>  return parse(text, x => x.trim());\n}\n`;
  test.each([
    ["pushed down", `// New\n\n${BEFORE}`, "same"],
    ["re-indented, with CRLF", BEFORE.replaceAll("  ", "\t\t").replaceAll("\n", "\r\n"), "same"],
    [
      "reformatted",
      `${LOAD}>  const text = file.read("utf8")\n>  return parse(\n>    text,\n>    (x) => x.trim(),\n>  )\n}\n`,
      "same",
    ],
    [
      "joined into one line",
      ">function load(path) { const file = open(path); const text = file.read('utf8'); return parse(text, x => x.trim()); }",
      "same",
    ],
    ["edited", BEFORE.replace("utf8", "latin1"), "changed"],
    ["commented out", BEFORE.replaceAll(">  ", ">  // "), "changed"],
    ["given a line in between", BEFORE.replace(">  return", ">  audit(text);\n>  return"), "changed"],
    ["deleted", `${LOAD}}\n`, "missing"],
    ["replaced by another file", filler("other", 9), "missing"],
  ])("%s", (_, after, verdict) => expectFound(BEFORE, after, verdict));

  const TWINS = `${LOAD}${CLOSE}}\n${SAVE}${mark(CLOSE)}}\n`;
  test.each([
    ["swapped", `${SAVE}${mark(CLOSE)}}\n${LOAD}${CLOSE}}\n`, "same"],
    ["the twin is deleted", `${SAVE}${mark(CLOSE)}}\n`, "same"],
    ["it is deleted, and the twin remains", `${LOAD}${CLOSE}}\n`, "missing"],
    ["it is edited, and the twin remains", TWINS.replace(">  file.close()", ">  file.close(true)"), "changed"],
    ["both lose their surroundings", `${filler("a", 9)}${CLOSE}${filler("b", 9)}${CLOSE}${filler("c", 9)}`, "missing"],
  ])("among identical snippets: %s", (_, after, verdict) => expectFound(TWINS, after, verdict));

  test("a function takes its copy along, though the old neighbours stay with the twin", () => {
    const [load, save] = [`${LOAD}${CLOSE}}\n`, `function save(path) {\n  const file = open(path);\n${mark(CLOSE)}}\n`];
    const [top, bottom] = [filler("top", 9), filler("bottom", 9)];
    const codeMatch = locate(
      marked(top + save + load + bottom).source,
      takeSnapshot(...Object.values(marked(top + load + save + bottom)), true),
    );
    expect(codeMatch).toMatchObject({ startLine: 12, same: true });
  });

  test("copies that nothing tells apart are missing, unless all above them is untouched", () => {
    const block = `${filler("same", 40)}${CLOSE}`;
    const text = `${block}${filler("same", 40)}${mark(CLOSE)}${block}${block}`;
    expectFound(text, `${text}more();\n`, "same");
    expectFound(text, block + block + block, "missing");
    expectFound(
      `${filler("a", 9)}${mark(CLOSE)}${filler("b", 9)}`,
      `${filler("a", 9)}${CLOSE}${filler("b", 9)}`.repeat(2),
      "missing",
    );
  });

  test("a long range is recorded by its ends, and an edit in its middle is seen", () => {
    const text = `start();\n${mark(filler("long", 300))}end();\n`;
    const { source, range } = marked(text);
    expect(JSON.stringify(takeSnapshot(source, range, true))).not.toContain("long 150");
    expectFound(text, `new();\n${text}`, "same");
    expectFound(text, text.replace('"long 150");', '"long 150");\n>extra();'), "changed");
  });

  test.each([3, 300])("%i lines that may not be quoted are found by their fingerprint", (amount) => {
    const text = `A=1\n${mark(filler("hidden", amount))}Z=9\n`;
    expectFound(text, `NEW=0\n${text}`, "same", false);
    expectFound(text, text.replace("hidden 1", "other"), "changed", false);
  });

  test("any lines of an unchanged file are found where they are", () => {
    const source = new Source(
      readFileSync("src/core/read/following/follow.ts", "utf8") + "f(\n g(\n  1\n )\n)\n".repeat(30),
    );
    for (const { line } of source.rows) {
      const range = { startLine: line, endLine: Math.min(line + (line % 3), source.lines.length) };
      expect(locate(source, takeSnapshot(source, range, true))).toMatchObject({ ...range, same: true });
    }
  });

  test("the statements of real code survive another formatter's style", async () => {
    const style = {
      parser: "typescript",
      printWidth: 60,
      singleQuote: true,
      semi: false,
      useTabs: true,
      trailingComma: "none",
      arrowParens: "avoid",
    };
    const verdicts = [];
    for (const name of readdirSync("src/core/write", { recursive: true }).filter((path) => path.endsWith(".ts"))) {
      const text = readFileSync(`src/core/write/${name}`, "utf8");
      const [before, after] = [new Source(text), new Source(await format(text, style))];
      for (const { text, line } of before.rows.filter((row) => /^ +(const|return) .{30,};$/.test(row.text))) {
        verdicts.push([text, locate(after, takeSnapshot(before, { startLine: line, endLine: line }, true))?.same]);
      }
    }
    expect(verdicts.length).toBeGreaterThan(100);
    expect(verdicts.filter(([, same]) => !same)).toEqual([]);
  });

  test.each([
    ["(a + b) * c", "a + b * c"],
    ["x = (a || b) && c", "x = a || b && c"],
    ['split(",")', 'split(";")'],
    ['join(" ")', 'join("")'],
    ["run()", "run"],
    ["const [, b] = x", "const [b] = x"],
    ['["a", "b"]', '["a" "b"]', "a.py"],
    ["if (a or b) and c:", "if a or b and c:", "a.py"],
    ["for a in b:\n  add(a)\ncommit()", "for a in b:\n  add(a)\n  commit()", "a.py"],
    ["tls:\n  on: 1\nverify: 0", "tls:\n  on: 1\n  verify: 0", "a.yml"],
    ["rm -rf /tmp/x", "rm -rf / tmp/x", "a.sh"],
    ["echo '$HOME'", 'echo "$HOME"', "a.sh"],
    [".menu .active {}", ".menu.active {}", "a.css"],
  ])("%j is not %j", (a, b, path = "") =>
    expect(fingerprint(a, dialectOf(path))).not.toBe(fingerprint(b, dialectOf(path))),
  );

  test("Python is the same at another width and depth, and wrapped", () => {
    const wrapped = "\tif ok:\n\t\trun(\n\t\t\ta,\n\t\t\tb,\n\t\t)\n\tdone()";
    expect(fingerprint(wrapped, "indented")).toBe(fingerprint("if ok:\n    run(a, b)\ndone()", "indented"));
  });

  test("a short statement that leaves its function is not found in another", () => {
    const check = "  requireAdmin(request.session.user);\n";
    expectFound(
      `${SAVE}${mark(check)}${CLOSE}}\n`,
      `${SAVE}${CLOSE}}\nfunction audit() {\n${check}  report();\n}\n`,
      "missing",
    );
  });

  test("the one line of a file is changed, however little of it is left", () =>
    expectFound(">3.11", ">4.0", "changed"));
});

describe("symbols", () => {
  test.each([
    [
      "a.ts",
      "total",
      "const x = total(1);\n>export async function total(\n>  a: number,\n>): Promise<number> {\n>  return `}\n>${a}`;\n>}\nmore();",
    ],
    ["a.ts", "f", ">function f(a: string): void;\n>function f(a: number): void;\n>function f(a) {}\nfunction g() {}"],
    [
      "a.ts",
      "Cart.add",
      "class Bag {\n  add() {}\n}\nclass Cart {\n  size = 0;\n>  private async add<T>(item: T): Promise<void> {\n>    if (item) { this.add(item); }\n>  }\n}",
    ],
    [
      "a.js",
      "handler",
      "use(handler);\n>export const handler = async (event) => {\n>  return /[(]/.test(event);\n>};\nconst next = 1;",
    ],
    ["a.js", "send", ">res.send = function send(body) {\n>  write(body);\n>};\nres.json = 1;"],
    ["a.js", "LIMIT", "import a from 'a'\n>const LIMIT = 10\nconst OTHER = 2"],
    [
      "a.py",
      "Cart.total",
      'class Cart:\n>    def total(self):\n>        """Sum.\n>\n>Unindented (\n>"""\n>        return 1  # )\n\n    def other(self):\n        pass',
    ],
    ["a.go", "Server.Run", "type Server struct {\n\tport int\n}\n\n>func (s *Server) Run() error {\n>\treturn nil\n>}"],
    [
      "a.rs",
      "Stack::push",
      "struct Stack;\nimpl<'a> Stack {\n>    pub(crate) fn push(&'a mut self, c: &'a str) {\n>        add('{');\n>    }\n}",
    ],
    [
      "A.java",
      "size",
      "class A {\n  int n = size();\n>  public static List<int[]> size() throws Error\n>  {\n>    return null;\n>  }\n}",
    ],
    ["a.cc", "Pool::take", "// take()\n>Item *Pool::take(int n) const {\n>#ifdef X\n>  return 0;\n>#endif\n>}"],
    ["a.py", "view", "x = 1\n>@login_required\n>def view():\n>    pass"],
    ["a.sql", "v", ">CREATE VIEW v AS\n>SELECT 1\n>WHERE active;\nSELECT 2;"],
    ["a.yml", "steps", ">steps:\n>- run: a\nother: 1"],
    ["a.c", "make", ">struct node *make(int n) {\n>  return 0;\n>}"],
    ["a.rb", "valid?", "class A\n>  def valid?\n>    true\n>  end\nend"],
    ["a.sql", "orders", ">CREATE TABLE IF NOT EXISTS orders (\n>  id int\n>);\nSELECT 1;"],
    ["a.yml", "jobs.test", "jobs:\n  lint:\n    run: a\n>  test:\n>    run: b\nother: 1"],
    ["a.md", "getting-started", "# Title\n>## Getting started\n>```\n># not a heading\n>```\n\n## Next"],
  ])("in %s, %s", (path, symbol, text) => {
    const { source, range } = marked(text);
    expect(findSymbol(path, source, symbol)).toMatchObject([range]);
  });

  test("the enclosing symbol is the innermost function, not a local variable", () => {
    const { source, range } = marked("class Cart {\n  total() {\n>    const sum = 1;\n  }\n}\nrun();");
    expect(enclosingSymbol("a.ts", source, range)).toBe("Cart.total");
    expect(enclosingSymbol("a.ts", source, { startLine: 6, endLine: 6 })).toBeUndefined();
  });
});

test.each([
  ["a line added above", [2, 2, 4, "\n"], [6, 8]],
  ["a line added at its very start", [5, 5, 0, "x\n"], [6, 8]],
  ["a line added inside", [6, 6, 3, "\n"], [5, 8]],
  ["a line opened from its last", [7, 7, 9, "\n"], [5, 7]],
  ["lines deleted above", [1, 3, 0, ""], [3, 5]],
  ["lines deleted across its start", [4, 6, 0, ""], [4, 5]],
  ["lines deleted across its end", [6, 20, 3, ""], [5, 6]],
  ["an edit below", [8, 9, 0, ""], [5, 7]],
])("while typing, lines 5-7 follow %s", (_, [startLine, endLine, endColumn, text], expected) => {
  const anchor = shifted(
    { kind: "lines", path: "a", startLine: 5, endLine: 7 },
    { startLine, endLine, endColumn, text },
  );
  expect([anchor.startLine, anchor.endLine]).toEqual(expected);
});
