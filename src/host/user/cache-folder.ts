import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** The user's own, for what can be fetched or made again. */
export function cacheFolder(): string {
  const base = process.platform === "win32" ? process.env.LOCALAPPDATA : process.env.XDG_CACHE_HOME;
  return join(base && isAbsolute(base) ? base : join(homedir(), ".cache"), "holdfast");
}
