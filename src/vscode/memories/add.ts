import * as vscode from "vscode";
import { guessType } from "../../core/analysis/words/guess-type";
import { isAlwaysPrivate, typeName } from "../../core/model/memories/vocabulary";
import { prompts, showSuccess } from "../prompts/prompts";
import { requireTrust, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { fieldOf, rootFor } from "../workspace/targets";
import { anchorOffers, PROJECT_WIDE } from "./anchor-offers";
import { askAboutRelations } from "./conflicts";
import type { Drafts } from "./drafts";
import type { Extras } from "./extras";
import { askText, writeOrAskAboutSecret, pickAnchors, pickType, type AnchorOffer } from "./prompts";

const TITLE = "Add Memory";

/** The text, then the type, then the place. From a menu, the argument is the file or folder that was clicked. */
export async function add(services: Services, drafts: Drafts, argument: unknown): Promise<void> {
  requireTrust();
  const { active } = services.openFiles;
  const named = fieldOf(argument, "root");
  const isElsewhere = active && named !== undefined && services.openFiles.rootOf(active)?.path !== named;
  const uri = argument instanceof vscode.Uri ? argument : isElsewhere ? undefined : active?.uri;
  const root = (uri && services.roots.locate(uri)?.root) ?? (await rootFor(services, argument));
  if (!root) return;
  const offers = [...(await anchorOffers(services, uri)), PROJECT_WIDE];
  const answer = await askText({
    title: TITLE,
    prompt: "What should the team know? Put code names in `backticks`.",
    offerExtras: true,
  });
  if (answer?.inEditor)
    await drafts.open({ action: "add", root: root.path, extras: answer.extras, offers }, answer.text);
  else if (answer) await finishAdding(root, answer.text, answer.extras, offers);
}

export async function finishAdding(
  root: Root,
  content: string,
  extras: Extras,
  offers: AnchorOffer[],
): Promise<boolean> {
  const type = await pickType(TITLE, guessType(content));
  const anchors = type && (isAlwaysPrivate(extras.namespace ?? "") ? [] : await pickAnchors(root, TITLE, offers));
  if (!anchors) return false;
  const memory = { type, content, anchors, ...extras };
  const decision = await askAboutRelations((options) => root.call("addMemory", { ...memory, ...options }), true);
  if (!decision) return false;
  const { supersede: oldId } = decision;
  if (oldId) {
    const done = await writeOrAskAboutSecret((options) =>
      root.call("supersedeMemory", { oldId, ...memory, ...decision.options, ...options }),
    );
    if (done) showSuccess("Memory superseded");
    return !!done;
  }
  const added = await writeOrAskAboutSecret(
    (options) => root.call("addMemory", { ...memory, ...decision.options, ...options }),
    true,
  );
  if (added?.duplicate)
    void prompts.inform("That memory exists already, so it was not added twice. It has any new anchor now.");
  else if (added) showSuccess(`Added a ${added.memory.private ? "private " : ""}${typeName(type)}`);
  return !!added;
}
