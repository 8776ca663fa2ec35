import { build } from "esbuild";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const VOCABULARY = "gpt-tokenizer/data/o200k_base.tiktoken";

/** The tokenizer's vocabulary is read from beside the bundles. */
const vocabularyBeside = {
  name: "vocabulary-beside",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.tiktoken$/ }, () => ({ path: "./o200k_base.tiktoken", external: true })),
};

const options = {
  outdir: "dist",
  bundle: true,
  // Names stay, for stack traces. `keepNames` would do that too, at the cost of a call for each closure that is made.
  minifySyntax: true,
  minifyWhitespace: true,
  sourcemap: "linked",
  platform: "node",
  target: "node20",
  // jsonc-parser's default entry hides its own imports from a bundler.
  // onnxruntime-web's module entry needs `import.meta`, which these bundles lack.
  alias: {
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    "onnxruntime-web": "./node_modules/onnxruntime-web/dist/ort.node.min.js",
  },
  external: ["vscode"],
  plugins: [vocabularyBeside],
  metafile: true,
  logLevel: "warning",
};

const { metafile } = await build({
  ...options,
  entryPoints: {
    extension: "src/extension.ts",
    worker: "src/host/worker/worker.ts",
    model: "src/host/model/worker.ts",
    program: "src/cli/main.ts",
  },
});
// esbuild leaves regular expressions as they are, and one wide character has V8 hold a whole script at two bytes each.
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
for (const bundle of ["dist/program.js", "dist/worker.js", "dist/extension.js"])
  writeFileSync(bundle, readFileSync(bundle, "utf8").replace(/[\u0080-\uffff]/g, escape));
const hash = createHash("sha256").update(readFileSync("dist/program.js")).digest("hex").slice(0, 16);
await build({ ...options, entryPoints: { cli: "src/cli/start.ts" }, define: { PROGRAM_HASH: JSON.stringify(hash) } });

// sql.js and onnxruntime-web look for their WebAssembly beside the files that they were bundled into.
copyFileSync("node_modules/sql.js/dist/sql-wasm.wasm", "dist/sql-wasm.wasm");
for (const kind of ["mjs", "wasm"])
  copyFileSync(
    `node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.${kind}`,
    `dist/ort-wasm-simd-threaded.${kind}`,
  );
copyFileSync(`node_modules/${VOCABULARY}`, "dist/o200k_base.tiktoken");
chmodSync("dist/cli.js", 0o755);

// The bundles carry other people's code, whose licences ask for their notices to travel with it.
const packages = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
const notices = [...new Set(packages)].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  // onnxruntime's packages ship no licence file, and have the notice at the top of their code.
  const text = licence
    ? readFileSync(`${folder}/${licence}`, "utf8")
    : /^\/\*![^]*?\*\//.exec(readFileSync("node_modules/onnxruntime-web/dist/ort.node.min.js", "utf8"))[0];
  if (!licence && !folder.includes("onnxruntime")) throw new Error(`${folder} has no licence file.`);
  return `${folder.split("node_modules/").at(-1)}\n\n${text}\n`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
