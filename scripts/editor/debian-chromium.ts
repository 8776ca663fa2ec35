import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { temporaryFolder } from "./leftovers";
import { cacheFolder } from "./paths";
import { runProgram, type BrowserProgram } from "./programs";

const root = join(cacheFolder, "debian-chromium");
const marker = join(root, ".complete");
const fontConfig = join(root, "fonts.conf");

/** Unpacks Debian's headless Chromium and the libraries it lacks into the cache, leaving the system as it was. */
export function unpackDebianChromium(): BrowserProgram {
  console.error(`Unpacking Debian's Chromium into ${root}`);
  const downloads = downloadPackages(["chromium-headless-shell", "chromium-common", "fonts-dejavu-core"]);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  for (const file of downloads) runProgram("dpkg-deb", ["--extract", file, root]);
  writeFileSync(
    fontConfig,
    `<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`,
  );

  const browser = browserProgram();
  runProgram(browser.path, ["--version"], { env: { ...process.env, ...browser.env } });
  writeFileSync(marker, "");
  return browser;
}

export function unpackedDebianChromium(): BrowserProgram | undefined {
  return existsSync(marker) ? browserProgram() : undefined;
}

/** With its lists and cache in a private folder, apt resolves and verifies packages without root. */
function downloadPackages(names: string[]): string[] {
  const state = temporaryFolder();
  const archives = join(state, "archives");
  for (const folder of [archives, join(state, "lists")]) mkdirSync(join(folder, "partial"), { recursive: true });
  const options = [`Dir::State::Lists=${join(state, "lists")}`, `Dir::Cache=${state}`, "Debug::NoLocking=true"];
  const apt = (...args: string[]) => runProgram("apt-get", ["-qq", ...options.flatMap((o) => ["-o", o]), ...args]);
  apt("update");
  apt("install", "--download-only", "--reinstall", "--no-install-recommends", ...names);
  return readdirSync(archives)
    .filter((name) => name.endsWith(".deb"))
    .map((name) => join(archives, name));
}

function browserProgram(): BrowserProgram {
  const architecture = process.arch === "arm64" ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
  const libraries = [`usr/lib/${architecture}`, `usr/lib/${architecture}/pulseaudio`, `lib/${architecture}`];
  return {
    path: join(root, "usr/lib/chromium/chromium-headless-shell"),
    env: {
      LD_LIBRARY_PATH: libraries.map((folder) => join(root, folder)).join(delimiter),
      FONTCONFIG_FILE: fontConfig,
    },
  };
}
