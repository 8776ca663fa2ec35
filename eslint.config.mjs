import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const MACHINE = ["fs", "fs/*", "node:fs", "node:fs/*", "child_process", "node:child_process"];
const NETWORK = ["http", "https", "net", "dgram", "tls", "http2", "dns"].flatMap((name) => [name, `node:${name}`]);

/** Imports point inward: each layer lists what it must not know. Only the model download opens a connection. */
function layer(folder, layers, packages) {
  const patterns = [
    { regex: `^(\\.\\./)+(${layers.join("|")})/`, message: `src/${folder} must not depend on that layer.` },
  ];
  return {
    files: [`src/${folder}/**`],
    rules: {
      "no-restricted-imports": ["error", { paths: [...packages, ...NETWORK], patterns }],
      "no-restricted-globals": ["error", "fetch", "WebSocket"],
    },
  };
}

export default defineConfig(
  { ignores: ["dist", ".vscode-test", "test/fixtures/sample-workspace", "test/fixtures/format-*"] },
  js.configs.recommended,
  {
    files: ["src/**/*.ts", "scripts/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": "off",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  { files: ["test/**/*.ts", "*.mts"], extends: [typescript.configs.recommended] },
  layer("tools", ["store", "host", "vscode", "cli"], ["vscode", "sql.js", ...MACHINE]),
  layer("core", ["store", "host", "tools", "vscode", "cli"], ["vscode", "sql.js", ...MACHINE]),
  layer("store", ["host", "tools", "vscode", "cli"], ["vscode"]),
  layer("host", ["tools", "vscode", "cli"], ["vscode", "sql.js"]),
  { files: ["src/host/model/download.ts"], rules: { "no-restricted-globals": "off" } },
  layer("cli", ["store", "vscode"], ["vscode", "sql.js"]),
  layer("vscode", ["store", "cli"], ["sql.js", ...MACHINE]),
);
