import * as vscode from "vscode";
import type { Metadata } from "../../core/memories/fields";
import { readPair } from "../../core/memories/metadata-text";
import { PRIORITIES, type Priority } from "../../core/memories/vocabulary";
import { capitalize } from "../../core/text/plain";
import { withoutIcons } from "../workspace/feature";

/** What most memories do without, and so is behind a button when adding. */
export interface Extras {
  private?: boolean;
  priority?: Priority;
  tags?: string[];
  metadata?: Metadata;
}

export function describeExtras({ private: isPrivate, priority, tags = [], metadata }: Extras): string {
  return [isPrivate && "private", priority, ...tags.map((tag) => `#${tag}`), showMetadata(metadata)]
    .filter(Boolean)
    .join(", ");
}

export async function askExtras(title: string, extras: Extras): Promise<Extras> {
  const part = (label: string, now: string, ask: () => Promise<Extras>) => ({
    label,
    description: withoutIcons(now),
    ask,
  });
  const parts = [
    part(extras.private ? "$(unlock) Share with the team" : "$(lock) Keep private", "", () =>
      Promise.resolve({ private: !extras.private }),
    ),
    part("$(arrow-up) Priority", extras.priority ?? "normal", async () => ({
      priority: (await askPriority(title)) ?? extras.priority,
    })),
    part("$(tag) Tags", extras.tags?.join(", ") ?? "", async () => ({
      tags: (await askTags(title, extras.tags)) ?? extras.tags,
    })),
    part("$(symbol-key) Metadata", showMetadata(extras.metadata), async () => ({
      metadata: (await askMetadata(title, extras.metadata)) ?? extras.metadata,
    })),
  ];
  return {
    ...extras,
    ...(await (await vscode.window.showQuickPick(parts, { title, placeHolder: "Set what?" }))?.ask()),
  };
}

export async function askPriority(title: string): Promise<Priority | undefined> {
  const items = PRIORITIES.map((priority) => ({ label: capitalize(priority), priority }));
  return (await vscode.window.showQuickPick(items, { title, placeHolder: "How much does it matter?" }))?.priority;
}

export async function askTags(title: string, before: string[] = []): Promise<string[] | undefined> {
  const text = await vscode.window.showInputBox({
    title,
    prompt: "Tags, separated by commas",
    value: before.join(", "),
  });
  return text
    ?.split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
}

export async function askMetadata(title: string, before: Metadata = {}): Promise<Metadata | undefined> {
  const pairsIn = (text: string) =>
    text
      .split(/,\s*(?=[^,=]+=)/)
      .filter((part) => part.trim())
      .map((part) => readPair(part.trim()));
  const text = await vscode.window.showInputBox({
    title,
    prompt: "Pairs such as ticket=PAY-7, separated by commas",
    value: showMetadata(before),
    validateInput: (typed) => (pairsIn(typed).includes(undefined) ? "Write each as key=value." : undefined),
  });
  if (text === undefined) return undefined;
  // A value that was left as it is keeps its type, so the text "3" does not become a number.
  const pairs = pairsIn(text).flatMap((pair) => Object.entries(pair ?? {}));
  return Object.fromEntries(
    pairs.map(([key, value]) => [key, String(before[key]) === String(value) ? (before[key] ?? value) : value]),
  );
}

export function showMetadata(metadata: Metadata = {}): string {
  return Object.entries(metadata)
    .map(([key, value]) => `${key}=${String(value)}`)
    .join(", ");
}
