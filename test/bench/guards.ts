// Checks real repositories against 50 guards, times that, and compares each match with native ast-grep's.
// Usage: guards.ts --ast-grep <program> <clone>...
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { languageOf } from "../../src/core/analysis/guards/languages";
import { groupBy } from "../../src/core/base/lists";
import { Checkout } from "./checkout";

const GUARDS = 50;
const NATIVE_NAMES = { "c-sharp": "csharp" };
/** Shapes other than a call. Each is used where it parses. */
const SHAPES = {
  typescript: [
    "$A as any",
    "throw new Error($$$)",
    "process.env.$NAME",
    "import $A from 'node:fs'",
    "await Promise.all($$$)",
  ],
  python: ["raise ValueError($$$)", "from $M import Optional", "os.environ[$A]", "assert $A is None"],
  rust: ["$A.unwrap()", "println!($$$)", "unsafe { $$$ }", "let mut $A = Vec::new();"],
  go: ["panic($$$)", "defer $A.Close()", "if err != nil { return err }"],
  java: ["throw new IllegalArgumentException($$$);", "$A.printStackTrace()", "$A == null", "new ArrayList<>()"],
  "c-sharp": ["throw new ArgumentNullException($$$);", "DateTime.Now", "$A.ToString()", "nameof($A)"],
};

const options = { "ast-grep": { type: "string", default: "ast-grep" } } as const;
const { values, positionals: clones } = parseArgs({ allowPositionals: true, options });

/** Calls that the code really has: every tenth by the number of files that have it, so that few are rare. */
function commonCalls(root, files, amount) {
  const uses = files.flatMap((file) => [
    ...new Set(readFileSync(join(root, file), "utf8").match(/(?<![\w.$])[A-Za-z]\w+\.[A-Za-z]\w+(?=\()/g)),
  ]);
  const ranked = [...groupBy(uses, (use) => use)].sort(([, a], [, b]) => b.length - a.length);
  return ranked
    .filter((_, place) => place % 10 === 9)
    .slice(0, amount)
    .map(([name]) => `${name}($$$)`);
}

function nativeMatches(root, language, patterns, files) {
  // ast-grep's manual gives this form for a call in Go.
  const ruleOf = (pattern) =>
    language === "go" && /^\w+\.\w+\(/.test(pattern)
      ? { context: `func f() { ${pattern} }`, selector: "call_expression" }
      : pattern;
  const rules = patterns.map((pattern, id) =>
    JSON.stringify({ id: `${id}`, language: NATIVE_NAMES[language] ?? language, rule: { pattern: ruleOf(pattern) } }),
  );
  const args = ["scan", "--json=stream", "--inline-rules", rules.join("\n---\n"), ...files];
  const lines = execFileSync(values["ast-grep"], args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: "pipe",
  });
  return lines
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const { ruleId, file, range } = JSON.parse(line);
      return `${patterns[ruleId]} ${file}:${range.start.line + 1}`;
    });
}

const rows = {};
for (const clone of clones) {
  const checkout = new Checkout(resolve(clone));
  checkout.switchTo(checkout.resolve("HEAD"));
  const all = checkout.git("ls-files", "-z").split("\0").filter(Boolean);
  const byLanguage = [...groupBy(all, languageOf)]
    .filter(([language]) => language)
    .sort(([, a], [, b]) => b.length - a.length);
  const [[language, files]] = byLanguage;
  const shapes = SHAPES[language] ?? [];
  const patterns = [...shapes, ...commonCalls(checkout.root, files, GUARDS - shapes.length)];
  const file = join(checkout.root, ".git/guards.jsonl");
  const lineOf = (pattern, id) =>
    JSON.stringify({ type: "constraint", content: `Rule ${id}.`, guards: [{ kind: "forbid", pattern }] });
  writeFileSync(file, patterns.map(lineOf).join("\n"));
  checkout.holdfast("import", file);

  const start = performance.now();
  const { violations, unchecked } = checkout.holdfast("check");
  const seconds = (performance.now() - start) / 1000;

  const compared = byLanguage.filter(
    ([each]) => each === language || (language === "typescript" && /tsx|javascript/.test(each)),
  );
  const inLanguage = (each) => patterns.filter((pattern) => each !== "javascript" || pattern !== "$A as any");
  const native = new Set(
    compared.flatMap(([each, paths]) => nativeMatches(checkout.root, each, inLanguage(each), paths)),
  );
  const ours = new Set(
    violations
      .filter(({ path }) => compared.some(([each]) => each === languageOf(path)))
      .map(({ guard, path, line }) => `${guard.pattern} ${path}:${line}`),
  );
  const [missed, extra] = [
    [...native].filter((each) => !ours.has(each)),
    [...ours].filter((each) => !native.has(each)),
  ];
  for (const [label, list] of Object.entries({ missed, extra, unchecked }))
    if (list.length > 0) console.log(label, list.slice(0, 5));
  rows[basename(dirname(clone))] = {
    language,
    files: all.length,
    "code files": byLanguage.flatMap(([, paths]) => paths).length,
    guards: patterns.length,
    native: native.size,
    missed: missed.length,
    extra: extra.length,
    unchecked: unchecked.length,
    "check, s": seconds.toFixed(1),
  };
  checkout.remove();
}
console.table(rows);
