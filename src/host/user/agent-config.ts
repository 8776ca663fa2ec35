import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { applyEdits, modify, parse, type ParseError } from "jsonc-parser";
import * as z from "zod";
import { HoldfastError } from "../../core/base/errors";
import { storageError, writeAtomically } from "../../disk/files";
import { pathInside, realPathOf } from "../files/workspace-files";
import { LAUNCHER } from "./launcher";

export const AGENTS = ["Claude Code", "Cursor", "Cline"] as const;

export interface Setup {
  agent: (typeof AGENTS)[number];
  /** The folder that the agent works in. */
  folder: string;
  /** Where the editor keeps each extension's own files. */
  globalStorage: string;
  home?: string;
}

export interface ConfigEdit {
  path: string;
  before: string;
  after: string;
}

const configSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()).optional() });

/** An agent's MCP configuration with Holdfast in it. The rest of the file, comments included, stays as it is. */
export function planConnection(setup: Setup): ConfigEdit {
  const { path: named, name, launcher, options } = targetOf(setup);
  const path = realPathOf(named);
  if (setup.agent !== "Cline" && pathInside(realpathSync(setup.folder), path) === undefined)
    throw new HoldfastError("invalid", `${named} is a link that leaves the workspace, so it was left alone.`);
  const before = read(path);
  const text = before.replace(/^\uFEFF/, "").trim() === "" ? "{}\n" : before.replace(/^\uFEFF/, "");
  const errors: ParseError[] = [];
  if (!configSchema.safeParse(parse(text, errors, { allowTrailingComma: true })).success || errors.length > 0)
    throw new HoldfastError(
      "invalid",
      `${path} is not a valid MCP configuration, so it was left alone. Mend it first.`,
    );

  const args = [...options, "mcp", "--agent", setup.agent.toLowerCase().replace(" ", "-")];
  // Without `call`, cmd strips the first and the last quote from a line that starts with one.
  const entry =
    process.platform === "win32"
      ? { command: "cmd", args: ["/d", "/c", "call", launcher.replaceAll("/", "\\"), ...args] }
      : { command: launcher, args };
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  // What the user has added to an entry, such as the tools that need no approval, is kept.
  const after = Object.entries(entry).reduce(
    (edited, [key, value]) =>
      applyEdits(edited, modify(edited, ["mcpServers", name, key], value, { formattingOptions })),
    text,
  );
  return { path, before, after };
}

export function applyConnection({ path, before, after }: ConfigEdit): void {
  if (read(path) !== before) throw new HoldfastError("invalid", `${path} changed during the preview. Try again.`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    writeAtomically(path, after, dirname(path), true);
    if (mode !== undefined) chmodSync(path, mode);
  } catch (error) {
    throw storageError(dirname(path), error);
  }
}

/** A project's file may be committed, so it names the home folder by a variable that its agent expands. */
function targetOf({ agent, folder, globalStorage, home = homedir() }: Setup) {
  const homeVariable = process.platform === "win32" ? "${USERPROFILE}" : "${HOME}";
  if (agent === "Claude Code")
    return { path: join(folder, ".mcp.json"), name: "holdfast", launcher: `${homeVariable}/${LAUNCHER}`, options: [] };
  if (agent === "Cursor") {
    const path = join(folder, ".cursor", "mcp.json");
    return { path, name: "holdfast", launcher: `\${userHome}/${LAUNCHER}`, options: ["-C", "${workspaceFolder}"] };
  }
  // Cline has one file for all projects, so each workspace gets an entry of its own.
  const [ofExtension = "", ofCli = ""] = [
    join(globalStorage, "saoudrizwan.claude-dev"),
    join(home, ".cline", "data"),
  ].map((base) => join(base, "settings", "cline_mcp_settings.json"));
  const suffix = createHash("sha256").update(folder).digest("hex").slice(0, 4);
  return {
    path: !existsSync(ofExtension) && existsSync(ofCli) ? ofCli : ofExtension,
    name: `holdfast-${basename(folder)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 20)}-${suffix}`,
    launcher: join(home, LAUNCHER),
    options: ["-C", folder],
  };
}

function read(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}
