import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashContent } from "../../core/model/memories/fields";
import { bestEffort, codeOf } from "../../disk/files";
import { cacheFolder } from "./cache-folder";

/** Whether no process has shown this user a message yet. The call marks it as shown. */
export function isFirstTime(message: string): boolean {
  try {
    mkdirSync(join(cacheFolder(), "said"), { recursive: true });
    writeFileSync(join(cacheFolder(), "said", hashContent(message).slice(0, 16)), "", { flag: "wx" });
    return true;
  } catch (error) {
    return codeOf(error) !== "EEXIST";
  }
}

export function resetShownMessages(): void {
  bestEffort(() => rmSync(join(cacheFolder(), "said"), { recursive: true, force: true }));
}
