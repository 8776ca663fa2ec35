import { build } from "esbuild";
import { chmodSync, copyFileSync } from "node:fs";

await build({
  entryPoints: { extension: "src/extension.ts", worker: "src/host/worker.ts", cli: "src/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  minify: true,
  keepNames: true,
  sourcemap: "linked",
  platform: "node",
  target: "node20",
  external: ["vscode"],
  logLevel: "warning",
});

// sql.js looks for its WebAssembly beside the file that it was bundled into.
copyFileSync("node_modules/sql.js/dist/sql-wasm.wasm", "dist/sql-wasm.wasm");
chmodSync("dist/cli.js", 0o755);
