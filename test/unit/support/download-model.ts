import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { installModel } from "../../../src/host/model/install";

/** Installs the real models once for all tests, in a cache of their own. Only CI insists on it. */
export default async function ({ provide }) {
  const before = { ...process.env };
  const config = mkdtempSync(join(tmpdir(), "holdfast-config-"));
  process.env.XDG_CONFIG_HOME = process.env.APPDATA = config;
  process.env.XDG_CACHE_HOME = process.env.LOCALAPPDATA = join(tmpdir(), "holdfast-test-models");
  try {
    provide("modelFolders", await installModel(resolve("dist/model.js"), {}));
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(`Skipping the tests that need a model, in the files named meaning*. ${error.message}`);
  } finally {
    for (const name of ["XDG_CONFIG_HOME", "APPDATA", "XDG_CACHE_HOME", "LOCALAPPDATA"])
      if (before[name] === undefined) delete process.env[name];
      else process.env[name] = before[name];
    rmSync(config, { recursive: true });
  }
}
