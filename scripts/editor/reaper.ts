// The process behind leftovers.ts. Each input line replaces the one before, and the last says what to clean up.
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Leftovers } from "./leftovers";
import { endGroup } from "./process-group";

let leftovers: Leftovers = { groups: [], folders: [] };

async function cleanUp(): Promise<void> {
  await Promise.all(leftovers.groups.map(endGroup));
  for (const folder of leftovers.folders) rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

createInterface({ input: process.stdin })
  .on("line", (line) => (leftovers = JSON.parse(line) as Leftovers))
  .on("close", () => void cleanUp());
