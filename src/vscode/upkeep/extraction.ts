import * as vscode from "vscode";
import { Cancelled, HoldfastError, messageOf } from "../../core/base/errors";
import type { Extracted } from "../../core/features/extraction/extract";
import type { FoundMemory } from "../../core/analysis/extraction/passages";
import { count } from "../../core/base/text/plain";
import { withProgress, type Job } from "../prompts/progress";
import { prompts } from "../prompts/prompts";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { commandInRoot } from "../workspace/targets";

const FILES_IN_A_STEP = 100;
const SHORTEST_CONVERSATION = 200;

export function startExtraction(services: Services): void {
  commandInRoot(services, "extract", (root) => extracting((job) => readRepository(root, job)));
  commandInRoot(services, "extractFromConversation", async (root) => {
    const conversation = await readConversation();
    const model = await pickModel();
    if (!model) return;
    await extracting(async (job) => {
      job.say(`asking ${model.name}`);
      // The stream of a request that was cancelled may never end.
      const cancelled = new Promise<never>((_, reject) =>
        job.token.onCancellationRequested(() => reject(new Cancelled())),
      );
      const answer = await Promise.race([askModel(model, conversation, job.token), cancelled]);
      return root.follow(job, "extractFromReply", answer);
    });
  });
}

/** It reads a few files at a time, so that the views are not blocked. Nothing is proposed until all is read. */
async function readRepository(root: Root, job: Job): Promise<Extracted> {
  const { files } = await root.follow(job, "listExtractable", {});
  const comments: FoundMemory[] = [];
  for (let done = 0; done < files.length; done += FILES_IN_A_STEP) {
    job.report({ step: "reading files", done, total: files.length });
    comments.push(...(await root.follow(job, "readComments", { files: files.slice(done, done + FILES_IN_A_STEP) })));
  }
  job.say("reading commits and threads");
  return root.follow(job, "extract", { comments, commits: true, threads: true });
}

async function extracting(work: (job: Job) => Promise<Extracted & { dropped?: number }>): Promise<void> {
  const extracted = await withProgress("Extracting memories", work);
  const {
    proposals: { length: made },
    dropped = 0,
    deferred,
  } = extracted;
  const sentences = [
    made > 0 ? `${count(made, "proposal")} to review.` : "Nothing new was found.",
    dropped > 0 && `Dropped ${dropped} that the conversation does not bear out.`,
    deferred > 0 && `${deferred} more must wait until Review has room.`,
  ];
  void prompts
    .inform(sentences.filter(Boolean).join(" "), ...(made > 0 ? ["Show Review"] : []))
    .then((choice) => choice && vscode.commands.executeCommand("holdfast.review.focus"));
}

/** No API gives an extension another participant's turns. The chat's own Copy All does, so the clipboard is used and restored. */
async function readConversation(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await clipboard.writeText("");
  await vscode.commands.executeCommand("workbench.action.chat.copyAll").then(undefined, () => undefined);
  const conversation = await clipboard.readText();
  await clipboard.writeText(before);
  if (conversation.trim()) return conversation;
  throw new HoldfastError("invalid", "There is no conversation to read. Click in the chat, then run this again.");
}

async function pickModel(): Promise<vscode.LanguageModelChat | undefined> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new HoldfastError("invalid", "This needs a language model, and the editor offers none.");
  if (models.length === 1) return models[0];
  const items = models.map((model) => ({ label: model.name, description: model.vendor, model }));
  return (await prompts.pick(items, { placeHolder: "Which model should read the conversation?" }))?.model;
}

/** If a conversation is too long for the model, its end is sent, because decisions come last. */
async function askModel(model: vscode.LanguageModelChat, conversation: string, token: vscode.CancellationToken) {
  const { extractionPrompt } = await import("../../core/analysis/extraction/model");
  let [source, reply] = [conversation, ""];
  try {
    while (
      source.length > SHORTEST_CONVERSATION &&
      (await model.countTokens(extractionPrompt(source), token)) > model.maxInputTokens * 0.9
    )
      source = source.slice(source.length / 4).toWellFormed();
    const message = vscode.LanguageModelChatMessage.User(extractionPrompt(source));
    const options = { justification: "Holdfast looks for memories in the conversation, for you to review." };
    for await (const text of (await model.sendRequest([message], options, token)).text) reply += text;
  } catch (error) {
    if (!token.isCancellationRequested) throw new HoldfastError("invalid", `The model failed: ${messageOf(error)}`);
  }
  return { source, reply };
}
