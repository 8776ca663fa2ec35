import escapeRegExp from "escape-string-regexp";
import { declarationsIn } from "../../analysis/names/declarations";
import { partsOfSymbol } from "../../analysis/names/in-text";
import type { MentionPorts, Ports } from "../../ports/workspace";
import { mentionsOf } from "../../read/mentions/mentions";
import { findMemoryOrProposal } from "../../read/proposals/lookup";
/** Where the thing that a memory names is declared now. */
export function locateMention(
  workspace: MentionPorts & Ports<"memories" | "proposals">,
  { id, name }: { id: string; name: string },
): { place?: { path: string; line?: number } } {
  const mention = mentionsOf(workspace, findMemoryOrProposal(workspace, id)).find((each) => each.name === name);
  const [path] = mention?.paths ?? [];
  if (!mention || path === undefined || mention.state === "missing") return {};
  if (mention.kind === "path") return { place: { path: mention.newName ?? path } };
  const text = workspace.files.read(path) ?? "";
  const wanted = mention.newName ?? name;
  const declared = declarationsIn(path, text).filter(({ isMinor }) => !isMinor);
  const offset =
    mention.kind === "script"
      ? text.search(new RegExp(`^(?:[ \\t]*")?${escapeRegExp(wanted)}["\\s:]`, "m"))
      : partsOfSymbol(wanted)
          .flatMap((part) => declared.find((each) => each.name === part)?.offset ?? [])
          .at(-1);
  return { place: { path, line: text.slice(0, Math.max(0, offset ?? 0)).split("\n").length } };
}
