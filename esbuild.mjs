import { build } from "esbuild";
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const TOKENIZER = "gpt-tokenizer/encoding/o200k_base";

/** Keeps the tokenizer's vocabulary in a file of its own, so that starting does not have to parse it. */
const separateTokenizer = {
  name: "separate-tokenizer",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^gpt-tokenizer\// }, ({ kind }) =>
      kind === "require-call" ? { path: "./tokenizer.js", external: true } : undefined,
    ),
};

const { metafile } = await build({
  entryPoints: {
    extension: "src/extension.ts",
    worker: "src/host/worker.ts",
    model: "src/host/model/worker.ts",
    cli: "src/cli/main.ts",
    tokenizer: TOKENIZER,
  },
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
  plugins: [separateTokenizer],
  charset: "utf8",
  metafile: true,
  logLevel: "warning",
});

// sql.js and onnxruntime-web look for their WebAssembly beside the files that they were bundled into.
copyFileSync("node_modules/sql.js/dist/sql-wasm.wasm", "dist/sql-wasm.wasm");
for (const kind of ["mjs", "wasm"])
  copyFileSync(
    `node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.${kind}`,
    `dist/ort-wasm-simd-threaded.${kind}`,
  );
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
