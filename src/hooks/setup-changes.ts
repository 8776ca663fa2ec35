import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applyReplacements } from "../core/analysis/guards/apply-edit";
import { ALL_HOOK_FILES } from "../core/model/agents";
import type { Item, ProposedEdit } from "../core/model/hook-events";
import { bestEffort } from "../disk/files";
import { asPayload } from "./event";

const SETUP_FILES = [...ALL_HOOK_FILES, ".claude/settings.local.json"];

/** For each file that sets up or turns off Holdfast's hooks in a workspace, a hash of that part of it. */
export function hookSetups(root: string): Record<string, string> {
  return Object.fromEntries(SETUP_FILES.map((file) => [file, hashOfSetup(textOf(root, file))]));
}

export function changedSetups(root: string, earlier: Record<string, string>): Item[] {
  return Object.entries(hookSetups(root)).flatMap(([file, hash]) => (hash === earlier[file] ? [] : itemOf(file, hash)));
}

/** A client may stop running the hooks as soon as such an edit is made, so it cannot wait for the stop. */
export function setupsChangedBy(root: string, edits: ProposedEdit[]): Item[] {
  return edits.flatMap((edit) => {
    const file = SETUP_FILES.find((each) => join(root, each) === edit.path);
    // What a sketch comes to shows at the stop.
    if (file === undefined || edit.kind === "sketch") return [];
    const before = textOf(root, file);
    const edited = edit.kind === "replace" && edit.movedTo === undefined;
    const after = edited
      ? (applyReplacements(before, edit.replacements) ?? before)
      : edit.kind === "write"
        ? edit.text
        : "";
    return hashOfSetup(before) === hashOfSetup(after) ? [] : itemOf(file, hashOfSetup(after));
  });
}

function itemOf(file: string, hash: string): Item {
  return { key: `${file} ${hash}`, text: `- ${file}\n` };
}

function textOf(root: string, file: string): string {
  return bestEffort(() => readFileSync(join(root, file), "utf8")) ?? "";
}

/** These files hold other settings too, which agents may change freely. */
function hashOfSetup(text: string): string {
  const settings = bestEffort(() => asPayload(JSON.parse(text.replace(/^\uFEFF/, ""))));
  const isOurs = (value: unknown) => JSON.stringify(value).includes("holdfast hook ");
  const ours = Object.entries(asPayload(settings?.hooks)).flatMap(([event, items]) =>
    [items].flat().flatMap((item) => (isOurs(item) ? JSON.stringify([event, item]) : [])),
  );
  const isOff = settings?.disableAllHooks === true || asPayload(settings?.hooksConfig).enabled === false;
  const parts = settings ? [...ours.sort(), ...(isOff ? ["off"] : [])] : [text].filter(isOurs);
  return createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 16);
}
