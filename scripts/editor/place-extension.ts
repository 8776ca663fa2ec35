import { buildSync } from "esbuild";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./paths";
import type { Profile } from "./profile";

// An editor scans its extensions folder only on its first start, so both of these must run before that.

/** Puts the built checkout among a profile's extensions, without the wait for a VSIX. */
export function placeHoldfast(profile: Profile): void {
  for (const name of ["package.json", "README.md", "dist", "media"]) {
    const source = join(checkout, name);
    if (existsSync(source)) cpSync(source, join(profile.extensions, "holdfast", name), { recursive: true });
  }
}

/** Bundles a small TypeScript extension into a profile's extensions. */
export function placeExtension(profile: Profile, manifest: { name: string }, entry: string): void {
  const folder = join(profile.extensions, manifest.name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, main: "./extension.js" }));
  bundleForEditor(entry, join(folder, "extension.js"));
}

/** Bundles code for an extension host; each of `constants` replaces the global of that name. */
export function bundleForEditor(entry: string, outfile: string, constants: Record<string, unknown> = {}): void {
  buildSync({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    sourcemap: "linked",
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    logLevel: "error",
  });
}
