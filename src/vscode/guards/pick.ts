import escapeRegExp from "escape-string-regexp";
import * as vscode from "vscode";
import { patternsLike, suggestGuard } from "../../core/analysis/guards/suggest";
import { HoldfastError } from "../../core/base/errors";
import { capitalize } from "../../core/base/text/plain";
import { formatGuard, type Guard, guardsOf } from "../../core/model/memories/guard";
import type { Memory } from "../../core/model/memories/memory";
import { describeGuard, describeMatches } from "../../core/read/guards/describe";
import { pathAndLine } from "../../core/read/memories/describe";
import { writeOrAskAboutSecret } from "../memories/prompts";
import { withoutIcons } from "../prompts/escape";
import { prompts, showSuccess } from "../prompts/prompts";
import type { Root } from "../workspace/root";

const TITLE = "Add a Guard";

interface GuardItem extends vscode.QuickPickItem {
  guard?: Guard;
}

/** Asks for a guard, and shows what each candidate matches. `code` is what the offers are made from. */
export async function pickGuard(
  root: Root,
  scope: { id?: string; anchors?: string[] },
  code = "",
): Promise<Guard | undefined> {
  const itemFor = async (guard: Guard): Promise<GuardItem> => {
    const label = withoutIcons(guard.pattern ?? "Protect its files from changes");
    const kind = guard.kind === "forbid" ? "code" : guard.kind === "forbid-text" ? "text" : "";
    try {
      const matches = await root.call("tryGuard", { ...scope, guard });
      const places = matches.places.slice(0, 3).map(pathAndLine).join(", ");
      return {
        guard,
        label,
        description: kind,
        detail: withoutIcons(`${capitalize(describeMatches(matches))}${places && `: ${places}`}`, 200),
      };
    } catch (error) {
      if (!(error instanceof HoldfastError)) throw error;
      return { label: `$(error) ${label}`, description: kind, detail: withoutIcons(error.message, 200) };
    }
  };
  const placeholder = "Pick one, or type code such as db.query($$$) or a regular expression";
  for (let value = ""; ;) {
    const picked = await prompts.livePick({ title: TITLE, placeholder, value }, async (typed) => {
      value = typed;
      const items = await Promise.all(candidatesFor(typed, code).map(itemFor));
      return items.sort((a, b) => Number(!a.guard) - Number(!b.guard));
    });
    // A row that shows an error leaves the text to be corrected.
    if (!picked || picked.guard) return picked?.guard;
  }
}

function candidatesFor(typed: string, code: string): Guard[] {
  if (typed.trim()) return guardsOf({ forbid: [typed], forbidText: [typed] }) ?? [];
  const line = code.trim().split("\n", 1)[0]?.trim() ?? "";
  const forbidText = line && !line.includes("$$$") ? [escapeRegExp(line)] : [];
  return guardsOf({ forbid: patternsLike(code), forbidText, protect: true }) ?? [];
}

/** Asks for a guard, and gives it to a memory. */
export async function addGuard(root: Root, memory: Memory, code = suggestGuard(memory)): Promise<void> {
  const guard = await pickGuard(root, { id: memory.id }, code);
  const write = (options: object) => root.call("updateMemory", { id: memory.id, guards: guard && [guard], ...options });
  const { guardMatches } = (guard && (await writeOrAskAboutSecret(write))) ?? {};
  if (guardMatches) showSuccess(`Guard added: ${describeMatches(guardMatches)}`);
}

export async function askGuardToRemove({ guards }: Memory): Promise<string | undefined> {
  const items = guards.map((guard) => ({
    label: withoutIcons(capitalize(describeGuard(guard))),
    name: formatGuard(guard),
  }));
  return (await prompts.pick(items, { placeHolder: "Remove which guard?" }))?.name;
}
