import { oneLine } from "../../core/base/text/plain";
import { prompts, showSuccess } from "../prompts/prompts";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { pickMemory, type Target } from "../workspace/targets";
import { askAboutRelations } from "./conflicts";
import type { Drafts } from "./drafts";
import { askText, writeOrAskAboutSecret } from "./prompts";

const TITLE = "Supersede Memory";

export async function supersede(services: Services, drafts: Drafts, { root, memory }: Target): Promise<void> {
  const withText = {
    label: "$(edit) With new text",
    description: "it inherits the anchors, priority, tags and modules",
  };
  const withExisting = { label: "$(references) With an existing memory" };
  const how = await prompts.pick([withText, withExisting], {
    title: `${TITLE}: ${oneLine(memory.content, 60)}`,
    placeHolder: "What replaces it?",
  });
  if (how === withExisting) {
    const successor = await pickMemory(services, root, "Which memory replaces it?", {
      only: ({ id }) => id !== memory.id,
    });
    if (successor) await finishSuperseding(root, memory.id, { newId: successor.id });
  } else if (how === withText) {
    const answer = memory.content.includes("\n")
      ? { text: memory.content, inEditor: true }
      : await askText({ title: TITLE, prompt: "What is true now?", value: memory.content });
    if (answer?.inEditor) await drafts.open({ action: "supersede", root: root.path, memoryId: memory.id }, answer.text);
    else if (answer) await finishSuperseding(root, memory.id, { content: answer.text });
  }
}

export async function finishSuperseding(
  root: Root,
  oldId: string,
  successor: { content?: string; newId?: string },
): Promise<boolean> {
  const reason = await askReason(TITLE, "Why did it change?");
  if (reason === undefined) return false;
  const write = (options: object) => root.call("supersedeMemory", { oldId, ...successor, reason, ...options });
  const decision = await askAboutRelations(write);
  const done = decision && (await writeOrAskAboutSecret((options) => write({ ...decision.options, ...options })));
  if (done) showSuccess("Memory superseded");
  return !!done;
}

export function askReason(title: string, question: string): Thenable<string | undefined> {
  return prompts.input({ title, prompt: `${question} You may leave this empty.`, ignoreFocusOut: true });
}
