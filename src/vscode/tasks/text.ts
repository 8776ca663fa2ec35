import { LIMITS } from "../../core/base/limits";
import type { Drafts, LongText } from "../memories/drafts";
import { askText, writeOrAskAboutSecret } from "../memories/prompts";
import { showSuccess } from "../prompts/prompts";
import type { Root } from "../workspace/root";
import type { WorkTarget } from "./targets";

/** Asks on one line, or in an editor tab if the present text does not fit on one line. */
export async function askLongText(drafts: Drafts, { root, item }: WorkTarget, field: LongText, value = "") {
  const isLong = value.includes("\n") || value.length > LIMITS.contentLength;
  const answer = isLong
    ? { text: value, inEditor: true }
    : await askText({ title: item.title, prompt: field === "note" ? "A note for its feed" : `Its ${field}`, value });
  if (answer?.inEditor) await drafts.open({ action: "write", root: root.path, workId: item.id, field }, answer.text);
  else if (answer) await writeLongText(root, item.id, field, answer.text);
}

export async function writeLongText(root: Root, id: string, field: LongText, text: string): Promise<boolean> {
  const written = await writeOrAskAboutSecret((options) =>
    field === "plan" || field === "note"
      ? root.call("logOnTask", { id, event: field, text, ...options })
      : root.call("updateWork", { id, [field]: text, ...options }),
  );
  if (written) showSuccess(`Recorded the ${field}`);
  return !!written;
}
