import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach } from "vitest";

// No test reads or changes the configuration or the cache of whoever runs it.
beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-config-"));
  process.env.XDG_CONFIG_HOME = process.env.APPDATA = process.env.XDG_CACHE_HOME = process.env.LOCALAPPDATA = folder;
  return () => rmSync(folder, { recursive: true });
});
