// Runs the tests of the real Copilot Chat, and the host cases on its editor, with no network but loopback.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { findBrowser } from "./editor/find-browser";
import { findCodeServer, WITH_COPILOT } from "./editor/find-code-server";
import { temporaryFolder } from "./editor/leftovers";
import { cacheFolder, checkout } from "./editor/paths";

// Both may have to be downloaded, which cannot be done later.
findCodeServer(WITH_COPILOT);
const browser = findBrowser();

const env = {
  ...browser.env,
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
  HOME: temporaryFolder(),
  XDG_CACHE_HOME: dirname(cacheFolder),
  HOLDFAST_BROWSER: browser.path,
  HOLDFAST_SCREENSHOTS: process.env.HOLDFAST_SCREENSHOTS,
  HOLDFAST_CODE_SERVER_VERSION: WITH_COPILOT,
  NO_COLOR: process.env.NO_COLOR,
  CI: "true",
};
const chosen = process.argv.slice(2);
const vitest = [join(checkout, "node_modules/.bin/vitest"), "run", "--project=copilot", "--project=newest-editor"];
const inNamespace = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...vitest, ...chosen];
const { status, error } = spawnSync("unshare", [process.getuid?.() === 0 ? "-n" : "-rn", ...inNamespace], {
  env,
  stdio: "inherit",
});
if (error) throw error;
process.exitCode = status ?? 1;
