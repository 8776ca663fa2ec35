import { resolve } from "node:path";
import type { ProposedEdit, Replacement } from "../core/model/hook-events";

/** The edits in the `apply_patch` format of OpenAI's models. */
export function readPatch(patch: string, cwd: string): ProposedEdit[] {
  const [body = ""] = patch.replaceAll("\r\n", "\n").split(/^\*\*\* End Patch/m);
  return body.split(/^(?=[ \t]?\*\*\* (?:Add|Update|Delete) File: )/m).flatMap((section): ProposedEdit[] => {
    const [heading = "", ...lines] = section.replace(/\n$/, "").split("\n");
    const [, verb, name = ""] = /^\s*\*\*\* (\w+) File: (.+)/.exec(heading) ?? [];
    const path = resolve(cwd, name.trim());
    if (verb === "Delete") return [{ kind: "remove", path }];
    if (verb === "Add") return [{ kind: "write", path, text: lines.map((line) => `${line.slice(1)}\n`).join("") }];
    if (verb !== "Update") return [];
    const movedTo = /^\*\*\* Move to: (.+)/.exec(lines[0] ?? "")?.[1]?.trim();
    const replacements = hunksOf(lines.filter((line) => !line.startsWith("*** ")));
    return [{ kind: "replace", path, replacements, movedTo: movedTo && resolve(cwd, movedTo) }];
  });
}

function hunksOf(lines: string[]): Replacement[] {
  const hunks: Replacement[] = [];
  for (const line of lines) {
    const isHeading = line.startsWith("@@");
    if (isHeading || hunks.length === 0)
      hunks.push({ old: "", text: "", hunk: { below: (isHeading && line.slice(2).trim()) || undefined } });
    const hunk = hunks.at(-1);
    if (!hunk || isHeading) continue;
    if (!line.startsWith("+")) hunk.old += `${line.slice(1)}\n`;
    if (!line.startsWith("-")) hunk.text += `${line.slice(1)}\n`;
  }
  return hunks.filter(({ old, text }) => old + text !== "");
}
