import { quoted } from "../base/text/markdown";
import type { Item } from "../model/hook-events";

/** Clients cut or hide an answer from about 9,000 characters on. */
const MAX_CHARACTERS = { brief: 8000, list: 3200 };

export function fittingBrief(items: Item[]): Item[] {
  return firstOf(items, MAX_CHARACTERS.brief);
}

export function renderBrief(items: Item[]): string {
  return `Holdfast: team memories to respect in this work. ${quoted(items.map(({ text }) => text).join(""))}`;
}

const WAIVING =
  'Change the code to follow the memory. Only if this is a true exception, put the comment "holdfast-allow <id>: <reason>" on the line above; the user is told of it.';

export function renderDenial(violations: Item[]): string {
  return `Holdfast denied this edit: it breaks a guard that the team approved, and nothing was changed. ${listOf(violations)}\n${WAIVING}`;
}

export function renderSendBack(
  found: Partial<Record<"violations" | "outdated" | "waivers" | "unchecked", Item[]>>,
): string {
  const { violations = [], outdated = [], waivers = [], unchecked = [] } = found;
  return [
    violations.length > 0 &&
      `Holdfast: your changes break a guard that the team approved. ${listOf(violations)}\n${WAIVING}`,
    outdated.length > 0 &&
      `Holdfast: your changes may have outdated these memories. ${listOf(outdated)}\nFor each that is no longer true, propose the correction with holdfast_supersede_memory or holdfast_update_memory. If it still holds, say so.`,
    waivers.length > 0 && `Holdfast: tell the user that you wrote these waivers. ${listOf(waivers, 800)}`,
    unchecked.length > 0 &&
      `Holdfast: tell the user that the guards were not checked in these files. ${listOf(unchecked, 500)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** For the person. */
export function renderNotice(waivers: Item[], unchecked: Item[]): string {
  const part = (heading: string, items: Item[]) =>
    items.length > 0 ? [`Holdfast: ${heading}\n`, ...firstOf(items).map(({ text }) => text)] : [];
  return [
    ...part("the agent waived a guard.", waivers),
    ...part("a guard could not be checked in these files.", unchecked),
  ]
    .join("")
    .trimEnd();
}

function listOf(items: Item[], room?: number): string {
  const shown = firstOf(items, room);
  const more = items.length - shown.length;
  return (
    quoted(shown.map(({ text }) => text).join("")) +
    (more > 0 ? `\nThere are ${more} more: "holdfast check --since HEAD" lists them.` : "")
  );
}

/** As many as fit, and at least one. */
function firstOf(items: Item[], room = MAX_CHARACTERS.list): Item[] {
  return items.filter(({ text }, place) => (room -= text.length) >= 0 || place === 0);
}
