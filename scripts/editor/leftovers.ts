import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { checkout } from "./paths";

export interface Leftovers {
  groups: number[];
  folders: string[];
}

const groups = new Set<number>();
const folders: string[] = [];
let reaper: Writable | undefined;

/** A new empty folder that is removed when this process ends, however it ends. */
export function temporaryFolder(): string {
  // Editors put sockets in their data folder, and the usual macOS folder makes those paths too long.
  const parent = process.platform === "darwin" ? "/tmp" : tmpdir();
  const folder = realpathSync(mkdtempSync(join(parent, "holdfast-")));
  folders.push(folder);
  tellReaper();
  return folder;
}

/** Ends a process group when this process ends. Call the result once the group is gone, as its id can be reused. */
export function endGroupOnExit(id: number): () => void {
  groups.add(id);
  tellReaper();
  return () => {
    groups.delete(id);
    tellReaper();
  };
}

/** Signal handlers miss a killed test worker, so a separate process cleans up when its pipe from this one closes. */
function tellReaper(): void {
  if (!reaper) {
    const child = spawn(process.execPath, ["--require", "tsx/cjs", join(checkout, "scripts/editor/reaper.ts")], {
      cwd: checkout,
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      windowsHide: true,
    });
    child.unref();
    reaper = child.stdin.on("error", (error) => console.warn(`Temporary files may be left behind: ${error.message}`));
  }
  const leftovers: Leftovers = { groups: [...groups], folders };
  reaper.write(`${JSON.stringify(leftovers)}\n`);
}
