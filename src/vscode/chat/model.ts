import * as vscode from "vscode";
import { Cancelled, HoldfastError, messageOf } from "../../core/base/errors";
import type { Job } from "../prompts/progress";
import { prompts } from "../prompts/prompts";

// For the commands that ask one of the editor's language models outside a conversation.

export async function pickModel(placeHolder: string): Promise<vscode.LanguageModelChat | undefined> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new HoldfastError("invalid", "This needs a language model, and the editor offers none.");
  if (models.length === 1) return models[0];
  const items = models.map((model) => ({ label: model.name, description: model.vendor, model }));
  return (await prompts.pick(items, { placeHolder }))?.model;
}

/** The whole reply. The editor shows the `justification` when it asks for the user's consent. */
export function askModel(
  model: vscode.LanguageModelChat,
  job: Job,
  prompt: () => string | Promise<string>,
  justification: string,
): Promise<string> {
  job.say(`asking ${model.name}`);
  const read = async () => {
    let reply = "";
    try {
      const message = vscode.LanguageModelChatMessage.User(await prompt());
      for await (const text of (await model.sendRequest([message], { justification }, job.token)).text) reply += text;
    } catch (error) {
      if (!job.token.isCancellationRequested)
        throw new HoldfastError("invalid", `The model failed: ${messageOf(error)}`);
    }
    return reply;
  };
  // The stream of a request that was cancelled may never end.
  const cancelled = new Promise<never>((_, reject) => job.token.onCancellationRequested(() => reject(new Cancelled())));
  return Promise.race([read(), cancelled]);
}
