import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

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
  { files: ["test/agents/**"], languageOptions: { globals: { process: "readonly", setTimeout: "readonly" } } },
  { files: ["test/**/*.ts", "*.mts"], extends: [typescript.configs.recommended] },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/host/model/download.ts"],
    rules: { "no-restricted-globals": ["error", "fetch", "WebSocket"] },
  },
);
