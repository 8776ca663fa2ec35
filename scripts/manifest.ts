// Writes the agent tools' definitions into package.json, where VS Code reads them.
import { readFileSync, writeFileSync } from "node:fs";
import { toolManifest } from "../src/tools/tools";

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { contributes: Record<string, unknown> };
manifest.contributes.languageModelTools = toolManifest();
writeFileSync("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
