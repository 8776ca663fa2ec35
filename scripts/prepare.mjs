// `npm install -g` from a git URL passes its --global on to the install that should fetch the build's dependencies, so
// they are missing. This runs before them, and so is plain JavaScript.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import process from "node:process";

if (!existsSync("node_modules/esbuild")) {
  const env = { ...process.env, npm_config_global: "false", npm_config_location: "project" };
  execSync("npm install --include=dev --ignore-scripts --no-audit --no-fund --prefer-offline --prefix .", {
    env,
    stdio: "inherit",
  });
}
await import("../esbuild.mjs");
