import * as vscode from "vscode";
import { HoldfastError } from "../../core/base/errors";
import { LIMITS } from "../../core/base/limits";
import { MEMORY_TYPES, typeName, type MemoryType } from "../../core/model/memories/vocabulary";
import { capitalize, count } from "../../core/base/text/plain";
import { TYPE_ICONS } from "../trees/icons";
import { withoutIcons } from "../workspace/feature";
import { livePick } from "../workspace/live-pick";
import type { Root } from "../workspace/root";
import { askExtras, describeExtras, type Extras } from "./extras";

const TYPE_HINTS: Record<MemoryType, string> = {
  constraint: "what must always, or never, be done",
  gotcha: "what bit someone, and will again",
  decision: "what was chosen, and why",
  style_rule: "how code is written here",
  learning: "what was found out",
};

export interface TextAnswer {
  text: string;
  /** The user would rather go on in an editor tab. */
  inEditor: boolean;
  /** Privacy, priority, tags and metadata, from the buttons. */
  extras: Extras;
}

/** Asks for a memory's text on one line, with a button for an editor tab and, if offered, one for the details. */
export async function askText(options: {
  title: string;
  prompt: string;
  value?: string;
  offerExtras?: boolean;
}): Promise<TextAnswer | undefined> {
  let { value = "" } = options;
  let extras: Extras = {};
  for (;;) {
    const summary = describeExtras(extras);
    const answer = await showTextBox({
      ...options,
      value,
      title: summary ? `${options.title} (${summary})` : options.title,
    });
    if (answer?.button !== EXTRAS)
      return answer && { text: answer.text, inEditor: answer.button === IN_EDITOR, extras };
    value = answer.text;
    extras = await askExtras(options.title, extras);
  }
}

const IN_EDITOR = { iconPath: new vscode.ThemeIcon("go-to-file"), tooltip: "Write in an editor tab" };
const EXTRAS = { iconPath: new vscode.ThemeIcon("settings"), tooltip: "Private, priority, tags and metadata" };

function showTextBox({
  offerExtras,
  ...shown
}: {
  title: string;
  prompt: string;
  value: string;
  offerExtras?: boolean;
}) {
  const buttons = offerExtras ? [EXTRAS, IN_EDITOR] : [IN_EDITOR];
  const box = Object.assign(vscode.window.createInputBox(), { ...shown, buttons, ignoreFocusOut: true });
  return new Promise<{ text: string; button?: vscode.QuickInputButton } | undefined>((resolve) => {
    const finish = (button?: vscode.QuickInputButton) => {
      resolve({ text: box.value, button });
      box.hide();
    };
    box.onDidTriggerButton(finish);
    // An empty box is the keyboard's way to the editor tab, and too long a text is shortened there.
    box.onDidAccept(() =>
      finish(box.value.trim() === "" || box.value.length > LIMITS.contentLength ? IN_EDITOR : undefined),
    );
    box.onDidHide(() => {
      resolve(undefined);
      box.dispose();
    });
    box.show();
  });
}

export async function pickType(title: string, first: MemoryType): Promise<MemoryType | undefined> {
  const items = [first, ...MEMORY_TYPES.filter((type) => type !== first)].map((type) => ({
    label: `$(${TYPE_ICONS[type]}) ${capitalize(typeName(type))}`,
    description: TYPE_HINTS[type],
    type,
  }));
  return (
    await vscode.window.showQuickPick(items, { title, placeHolder: "What kind of memory is it?", ignoreFocusOut: true })
  )?.type;
}

export interface AnchorOffer extends vscode.QuickPickItem {
  /** Empty for none. */
  anchors: string[];
}

/** Offers some anchors, and takes any other that is typed, showing what it matches. */
export async function pickAnchors(root: Root, title: string, offers: AnchorOffer[], asPattern = false) {
  const placeholder = "Where does it apply? Pick one, or type a path or a glob such as src/api/**";
  const picked = await livePick<AnchorOffer>({ title, placeholder }, async (typed) => {
    const text = typed.trim();
    if (text === "") return offers;
    const { anchor, count: matches, examples } = await root.call("previewAnchor", { text, asPattern });
    const verb = text.startsWith("!") ? "leaves out" : "matches";
    return [
      {
        label: withoutIcons(anchor),
        description: matches === 0 ? `${verb} no files yet` : `${verb} ${count(matches, "file")}`,
        detail: withoutIcons(`${examples.join(", ")}${matches > examples.length ? ", …" : ""}`),
        anchors: [text],
      },
    ];
  });
  return picked?.anchors;
}

/** Runs a write. If it is refused as a credential, the user chooses how to go on. */
export async function guardingSecrets<T>(
  write: (options: { allowSecret?: boolean; private?: boolean }) => Promise<T>,
  canBePrivate = false,
): Promise<T | undefined> {
  try {
    return await write({});
  } catch (error) {
    if (!(error instanceof HoldfastError && error.code === "credential")) throw error;
    const choices = [...(canBePrivate ? ["Keep It Private"] : []), "Share Anyway"];
    const choice = await vscode.window.showWarningMessage(error.message, { modal: true }, ...choices);
    return choice === undefined
      ? undefined
      : write(choice === "Share Anyway" ? { allowSecret: true } : { private: true });
  }
}
