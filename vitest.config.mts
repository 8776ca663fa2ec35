import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { defineConfig } from "vitest/config";

/** This code-server is VS Code 1.99, the oldest that package.json allows. */
const OLDEST_CODE_SERVER = "4.99.4";

const common = {
  setupFiles: ["test/unit/support/setup.ts"],
  globalSetup: ["test/unit/support/download-model.ts"],
  env: { HOLDFAST_BUNDLES: resolve("dist") },
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

const unit = {
  ...common,
  setupFiles: [...common.setupFiles, "test/unit/support/low-priority.ts", "test/unit/support/git-starter.ts"],
  maxWorkers: availableParallelism(),
};
/** A process that has loaded the embedding model takes five times as long to start git, so these share none. */
const WITH_MODEL = "test/unit/search/meaning-*.test.ts";

// The files of one editor share its server and its user settings, so they run one at a time.
const editor = {
  ...common,
  globalSetup: [...common.globalSetup, "test/editor/harness/server.ts"],
  fileParallelism: false,
  expect: { poll: { timeout: 30_000, interval: 100 } },
};

/** `npm test` runs the projects side by side, in a process each. `.ci/run` adds up their reports. */
const reports = process.env.HOLDFAST_TEST_REPORTS;

export default defineConfig({
  test: {
    ...(reports && { reporters: ["default", ["json", { outputFile: join(reports, `${process.pid}.json`) }]] }),
    projects: [
      { test: { ...unit, name: "unit", include: ["test/unit/**/*.test.ts"], exclude: [WITH_MODEL], isolate: false } },
      { test: { ...unit, name: "unit-model", include: [WITH_MODEL] } },
      { test: { ...editor, name: "editor", include: ["test/editor/**/*.test.ts"] } },
      {
        test: {
          ...editor,
          name: "oldest-editor",
          include: ["test/editor/host.test.ts", "test/editor/stories/smoke.test.ts"],
          provide: { codeServerVersion: OLDEST_CODE_SERVER },
        },
      },
      // `npm run test:copilot` runs these two with no network, so neither can fetch the embedding model.
      {
        test: {
          ...editor,
          name: "newest-editor",
          globalSetup: ["test/editor/harness/server.ts"],
          include: ["test/editor/host.test.ts"],
        },
      },
      { test: { ...editor, name: "copilot", globalSetup: [], include: ["test/copilot/*.test.ts"] } },
    ],
  },
});
