import { attempt, HoldfastError } from "../../base/errors";
import { enforceLimit, LIMITS } from "../../base/limits";
import { validate } from "../../base/validate";
import type { Anchor } from "../../model/anchors/anchor";
import { checkGlob, hasWildcard } from "../../model/anchors/glob";
import { checkPath } from "../../model/anchors/path";
import { type AnchorInput, storedAnchorSchema } from "../../model/anchors/schema";
import type { WorkspaceFiles } from "../../ports/files";
import { workspacePath } from "./workspace-path";

/** Decides an anchor's kind and stored form. `from` is the user's current folder. */
export function parseAnchor(files: WorkspaceFiles, input: AnchorInput, from = ""): Anchor {
  const text = typeof input === "string" ? input.trim() : input.path;
  if (text === "") throw new HoldfastError("invalid", "An anchor must not be empty.");
  enforceLimit("An anchor", text.length, LIMITS.globLength, "characters");
  if (typeof input === "string") return fromText(files, text, from);

  const { kind, startLine, endLine, symbol } = input;
  if (symbol) return inFile(files, text, from, { kind: "symbol", symbol });
  if (startLine) return inFile(files, text, from, lineRange(text, startLine, endLine ?? startLine));
  if (kind === "glob") return { kind, path: parseGlob(files, text, from) };
  if (kind === "path" || kind === "folder") return literal(workspacePath(files, text, from), kind === "folder");
  return fromText(files, text, from);
}

/** Splits each text that lists several anchors, as in `*.ts, *.tsx`. A comma in braces or in a file's name stays. */
export function splitAnchorLists<Input extends AnchorInput>(
  files: WorkspaceFiles,
  inputs: Input[],
  from = "",
): (Input | string)[] {
  const exists = (text: string) => attempt(() => files.kindOf(workspacePath(files, text, from)) !== undefined) === true;
  return inputs.flatMap((input): (Input | string)[] => {
    if (typeof input !== "string" || !input.includes(",") || input.length > LIMITS.globLength || exists(input))
      return [input];
    const parts = (input.match(/(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+/g) ?? [])
      .map((part) => part.trim())
      .filter(Boolean);
    // A part that names nothing may be the rest of a file's name, or a second line number.
    const isAnchor = (part: string) => hasWildcard(part) || /\/$|\.\w+([:#].+)?$/.test(part) || exists(part);
    return parts.length > 0 && parts.every(isAnchor) ? parts : [input];
  });
}

/** The stored form of a glob, folder or path that is used as a pattern. */
export function parseGlob(files: WorkspaceFiles, input: string, from = ""): string {
  const sign = input.startsWith("!") ? "!" : "";
  const written = input.slice(sign.length).replaceAll("\\", "/");
  if (written === "") throw new HoldfastError("invalid", "A glob must not be empty.");
  const path = workspacePath(files, written, written.includes("/") ? from : "");
  let glob = path;
  if (path === "") glob = "**";
  else if (files.kindOf(path) === "folder" || (written.endsWith("/") && !path.endsWith("**"))) glob = `${path}/**`;
  // Without its `./`, a pattern for the top folder alone would match at any depth, or be read as an exclusion.
  else if (written.includes("/") && !path.includes("/")) glob = `./${path}`;
  if (glob.startsWith("!")) glob = `./${glob}`;
  checkGlob(sign + glob);
  return sign + glob;
}

function fromText(files: WorkspaceFiles, text: string, from: string): Anchor {
  const path = workspacePath(files, text, from);
  const onDisk = files.kindOf(path);
  if (onDisk || path === "") return literal(path, onDisk === "folder");

  // `#L10-L20` is how code hosts link to lines, and `:10:5` is how compilers point at one.
  const lines = /^(.+?)(?::|#L)(\d+)(?::\d+|-L?(\d+))?$/.exec(text);
  if (lines?.[1]) return inFile(files, lines[1], from, lineRange(text, Number(lines[2]), Number(lines[3] ?? lines[2])));
  const symbol = /^(.*?[^/\\])#(#?[^/\\*?]+)$/.exec(text);
  if (symbol?.[1]) return inFile(files, symbol[1], from, { kind: "symbol", symbol: symbol[2]?.trim() });
  if (/:[\d-]*$|#$/.test(text)) {
    throw new HoldfastError("invalid", `${JSON.stringify(text)} is incomplete. Write path:10-20 or path#symbol.`);
  }
  if (text.startsWith("!") || hasWildcard(text)) return { kind: "glob", path: parseGlob(files, text, from) };
  return literal(path, /[/\\]$/.test(text));
}

function literal(path: string, isFolder: boolean): Anchor {
  if (path === "") return { kind: "glob", path: "**" };
  checkPath(path);
  return isFolder ? { kind: "folder", path: `${path}/` } : { kind: "path", path };
}

function lineRange(text: string, startLine: number, endLine: number): Omit<Anchor, "path"> {
  if (startLine >= 1 && endLine >= startLine && Number.isSafeInteger(endLine)) {
    return { kind: "lines", startLine, endLine };
  }
  const rule = "Lines count from 1, and a range must not end before it starts.";
  throw new HoldfastError("invalid", `${JSON.stringify(text)} has an impossible line range. ${rule}`);
}

function inFile(files: WorkspaceFiles, file: string, from: string, place: Omit<Anchor, "path">): Anchor {
  const path = workspacePath(files, file, from);
  const onDisk = files.kindOf(path);
  if (path === "" || onDisk === "folder" || (!onDisk && hasWildcard(path))) {
    throw new HoldfastError("invalid", `Lines and symbols belong to one file, and ${JSON.stringify(file)} is not one.`);
  }
  return validate(storedAnchorSchema, { ...place, path });
}
