import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Profile } from "../../../scripts/editor/profile";

/**
 * Follows the extension hosts that start from now on. When a browser closes, code-server keeps its window's extension
 * host alive for hours, in case the window comes back.
 */
export function trackExtensionHosts(profile: Profile) {
  const earlier = runningHosts(profile);
  const running = () => runningHosts(profile).filter((pid) => !earlier.includes(pid));
  const end = () => {
    for (const pid of running()) {
      try {
        process.kill(pid);
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
    }
  };
  return { running, end };
}

/** Each extension host writes its process id into its own log. */
function runningHosts(profile: Profile): number[] {
  const logs = join(profile.userData, "logs");
  const names = existsSync(logs) ? readdirSync(logs, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith("remoteexthost.log"))
    .map((name) => readFileSync(join(logs, name), "utf8"))
    .filter((log) => !log.includes("exiting with code"))
    .flatMap((log) => /Extension host with pid (\d+) started/.exec(log)?.[1] ?? [])
    .map(Number);
}
