import { defineConfig } from "vitest/config";

const setupFiles = ["test/unit/support/setup.ts"];
const globalSetup = ["test/unit/support/download-model.ts"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          setupFiles,
          globalSetup,
          include: ["test/unit/**/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: "editor",
          setupFiles,
          globalSetup,
          include: ["test/editor/*.test.ts"],
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
