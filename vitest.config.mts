import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** This code-server is VS Code 1.99, the oldest that package.json allows. */
const OLDEST_CODE_SERVER = "4.99.4";

const common = {
  setupFiles: ["test/unit/support/setup.ts"],
  globalSetup: ["test/unit/support/download-model.ts"],
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

// The files of one editor share its server and its user settings, so they run one at a time.
const editor = {
  ...common,
  globalSetup: [...common.globalSetup, "test/editor/harness/server.ts"],
  fileParallelism: false,
  expect: { poll: { timeout: 30_000, interval: 100 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...common,
          name: "unit",
          include: ["test/unit/**/*.test.ts"],
          maxWorkers: availableParallelism(),
          isolate: false,
        },
      },
      { test: { ...editor, name: "editor", include: ["test/editor/**/*.test.ts"] } },
      {
        test: {
          ...editor,
          name: "oldest-editor",
          include: ["test/editor/host.test.ts", "test/editor/stories/smoke.test.ts"],
          provide: { codeServerVersion: OLDEST_CODE_SERVER },
        },
      },
    ],
  },
});
