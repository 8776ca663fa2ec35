import * as vscode from "vscode";
import { withoutIcons } from "./escape";
import { prompts } from "./prompts";

interface Part<Update> extends vscode.QuickPickItem {
  ask: () => Promise<Update | undefined>;
}

/** A menu of the parts of one thing. Each shows its present value, and the one that is picked asks for a new one. */
export function menuOfParts<Update>(title: string, placeHolder = "Change what?") {
  const part = (label: string, now: string | null | undefined, ask: Part<Update>["ask"]): Part<Update> => ({
    label,
    description: withoutIcons(now ?? "", 80),
    ask,
  });
  const typed = (label: string, now: string | null | undefined, prompt: string, read: (text: string) => Update) =>
    part(label, now, async () => {
      const text = await prompts.input({ title, prompt, value: now ?? "" });
      return text === undefined ? undefined : read(text.trim());
    });
  const askForUpdate = async (parts: Part<Update>[]) => (await prompts.pick(parts, { title, placeHolder }))?.ask();
  return { part, typed, askForUpdate };
}
