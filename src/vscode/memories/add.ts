import * as vscode from "vscode";
import { guessType } from "../../core/memories/guess-type";
import { typeName } from "../../core/memories/vocabulary";
import { confirm, requireTrust, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { rootFor } from "../workspace/targets";
import { anchorOffers, PROJECT_WIDE } from "./anchor-offers";
import type { Drafts } from "./drafts";
import { askText, guardingSecrets, pickAnchors, pickType, type AnchorOffer } from "./prompts";

const TITLE = "Add Memory";

/** The text, then the type, then the place. From a menu, the argument is the file or folder that was clicked. */
export async function add(services: Services, drafts: Drafts, argument: unknown): Promise<void> {
  requireTrust();
  const uri = argument instanceof vscode.Uri ? argument : services.openFiles.active?.uri;
  const root = (uri && services.roots.locate(uri)?.root) ?? (await rootFor(services));
  if (!root) return;
  const offers = [...(await anchorOffers(services, uri)), PROJECT_WIDE];
  const answer = await askText({
    title: TITLE,
    prompt: "What should the team know? Put code names in `backticks`.",
    offerPrivate: true,
  });
  if (answer?.inEditor)
    await drafts.open({ action: "add", root: root.path, private: answer.private, offers }, answer.text);
  else if (answer) await finishAdding(root, answer.text, answer.private, offers);
}

export async function finishAdding(
  root: Root,
  content: string,
  isPrivate: boolean,
  offers: AnchorOffer[],
): Promise<boolean> {
  const type = await pickType(TITLE, guessType(content));
  const anchors = type && (await pickAnchors(root, TITLE, offers));
  if (!anchors) return false;
  const added = await guardingSecrets(
    (options) => root.call("addMemory", { type, content, anchors, private: isPrivate, ...options }),
    true,
  );
  if (added?.duplicate)
    void vscode.window.showInformationMessage(
      "That memory exists already, so it was not added twice. It has any new anchor now.",
    );
  else if (added) confirm(`Added a ${added.memory.private ? "private " : ""}${typeName(type)}`);
  return !!added;
}
