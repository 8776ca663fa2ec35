import * as vscode from "vscode";
import { guessType } from "../../core/analysis/words/guess-type";
import { isAlwaysPrivate, typeName } from "../../core/model/memories/vocabulary";
import { describeSurprise } from "../../core/render/outcome";
import { offerGuard } from "../guards/offer";
import { prompts, showSuccess } from "../prompts/prompts";
import { requireTrust, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { fieldOf, rootFor } from "../workspace/targets";
import { anchorOffers, PROJECT_WIDE } from "./anchor-offers";
import { askAboutRelations } from "./conflicts";
import type { Drafts, Purpose, Recorded } from "./drafts";
import type { Extras } from "./extras";
import { type AnchorOffer, askText, pickAnchors, pickType, writeOrAskAboutSecret } from "./prompts";
import { writeSuccessor } from "./supersede";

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
  if (!answer) return;
  const { text, extras } = answer;
  const purpose: Purpose = { action: "add", root: root.path, extras, offers };
  if (answer.inEditor) await drafts.open(purpose, text);
  else await drafts.recordOrOpen(purpose, text, () => finishAdding(root, text, extras, offers));
}

export async function finishAdding(
  root: Root,
  content: string,
  extras: Extras,
  offers: AnchorOffer[],
): Promise<Recorded> {
  const type = extras.guards ? "constraint" : await pickType(TITLE, guessType(content));
  const chosen = extras.guards ? offers[0]?.anchors : isAlwaysPrivate(extras.namespace ?? "") ? [] : undefined;
  const anchors = type && (chosen ?? (await pickAnchors(root, TITLE, offers)));
  if (!anchors) return "cancelled";
  const memory = { type, content, anchors, ...extras };
  const decision = await askAboutRelations((options) => root.call("addMemory", { ...memory, ...options }), true);
  if (!decision) return "cancelled";
  const { supersede: oldId } = decision;
  if (oldId) return writeSuccessor(root, { oldId, ...memory, keepAnchors: true, ...decision.options });
  const added = await writeOrAskAboutSecret(
    (options) => root.call("addMemory", { ...memory, ...decision.options, ...options }),
    true,
  );
  if (added?.duplicate)
    void prompts.inform(
      `That memory exists already, so it was not added twice. ${describeSurprise(added) ?? "It has any new anchor now."}`,
    );
  else if (added) showSuccess(`Added a ${added.memory.private ? "private " : ""}${typeName(type)}`);
  if (added) offerGuard(root, added);
  return added ? "done" : "refused";
}
