import { splitHeading } from "../../base/text/heading";
import type { StoredMemory } from "../../model/memories/memory";
import type { WorkspaceFiles } from "../../ports/files";
import type { Ports, Workspace } from "../../ports/workspace";
import { ruleFileOf } from "../../read/sources/rule-file";
import { planSourceEdit } from "../sources/edit";
import { rulesOfText } from "../sources/read";

// What `forget` does about the files that people write.

export interface TextInFile {
  /** Absolute, for a file in another worktree. */
  path: string;
  line: number;
}

/** So short a text stands in other files by chance. */
const FEWEST_LETTERS = 8;

/** The memories that stand in followed rule files. The last line comes first, so that removing one moves no other. */
export function followedRules(workspace: Ports<"memories" | "records" | "sources">, ids: Set<string>): string[] {
  const rules = [...ids].flatMap((id) => {
    const memory = workspace.memories.get(id);
    const line = memory?.id === id && isOneStatement(memory) ? ruleFileOf(workspace, memory)?.line : undefined;
    return line === undefined ? [] : [{ id, line }];
  });
  return rules.sort((a, b) => b.line - a.line).map(({ id }) => id);
}

/** Nothing can undo the removal, so a decision record, or a list that was imported as one rule, is left to a person. */
function isOneStatement({ content, provenance }: StoredMemory): boolean {
  return provenance.tool !== "adr" && !splitHeading(content).body.includes("\n");
}

/** Takes a rule out of its file if that changes no other rule, and returns the file's path. */
export function removeRule(workspace: Workspace, id: string): string[] {
  const { edit } = workspace.files.asSaved(() => planSourceEdit(workspace, { id }));
  if (!edit?.change) return [];
  return workspace.transfer.replaceText(edit.path, edit.change) ? [edit.path] : [];
}

/** Where the texts still stand in a worktree's rule files and documents, and in `origins`, whatever their markup. */
export function filesHolding(
  { sources }: Ports<"sources">,
  files: WorkspaceFiles,
  texts: string[],
  origins: string[],
): TextInFile[] {
  const bodies = texts.map((text) => lettersOf(splitHeading(text).body));
  const sought = bodies.filter((body) => body.length >= FEWEST_LETTERS);
  const known = new Map(sources.all().map((source) => [source.path, source]));
  const documents = files.list().filter((path) => /\.(mdc?|markdown|txt)$/i.test(path));
  return [...new Set([...known.keys(), ...origins, ...documents])].flatMap((path) => {
    const text = files.read(path) ?? "";
    const source = known.get(path);
    // An import rewords some rules, such as a table's rows.
    const rules = source ? rulesOfText({ files, sources }, source, text).rules.filter(({ moved }) => !moved) : [];
    const line =
      lineWith(text, sought) ??
      rules.find(({ content }) => bodies.includes(lettersOf(splitHeading(content).body)))?.line;
    return line === undefined ? [] : [{ path, line }];
  });
}

function lineWith(text: string, sought: string[]): number | undefined {
  const lines = text.split(/\r\n?|\n/).map(lettersOf);
  const letters = lines.join("");
  let offset = sought.map((body) => letters.indexOf(body)).find((index) => index >= 0);
  if (offset === undefined) return undefined;
  for (const [index, line] of lines.entries()) {
    if (offset < line.length) return index + 1;
    offset -= line.length;
  }
  return undefined;
}

function lettersOf(text: string): string {
  return text.normalize("NFC").replace(/[^\p{L}\p{N}]+/gu, "");
}
