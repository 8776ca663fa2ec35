import * as vscode from "vscode";
import { HoldfastError, messageOf } from "../../core/errors";
import type { Extracted } from "../../core/extraction/extract";
import { extractionPrompt } from "../../core/extraction/model";
import type { Find } from "../../core/extraction/passages";
import { count } from "../../core/text/plain";
import { command, requireTrust, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { rootFor } from "../workspace/targets";

const FILES_IN_A_STEP = 100;
const SHORTEST_CONVERSATION = 200;

type Work = (
  progress: vscode.Progress<{ message?: string; increment?: number }>,
  token: vscode.CancellationToken,
) => Promise<(Extracted & { dropped?: number }) | undefined>;

export function startExtraction(services: Services): void {
  command(services, "extract", async () => {
    requireTrust();
    const root = await rootFor(services);
    if (root) await extracting((progress, token) => readRepository(root, progress, token));
  });

  command(services, "extractFromConversation", async () => {
    requireTrust();
    const root = await rootFor(services);
    if (!root) return;
    const conversation = await readConversation();
    const model = await pickModel();
    if (!model) return;
    await extracting(async (progress, token) => {
      progress.report({ message: `asking ${model.name}` });
      const { source, reply } = await askModel(model, conversation, token);
      return token.isCancellationRequested ? undefined : root.call("extractFromReply", { reply, source });
    });
  });
}

/** Nothing is proposed until all is read, so a cancel leaves no trace. */
async function readRepository(root: Root, ...[progress, token]: Parameters<Work>): ReturnType<Work> {
  const { files } = await root.call("listExtractable", {});
  const comments: Find[] = [];
  const step = {
    message: count(files.length, "file"),
    increment: (90 * FILES_IN_A_STEP) / Math.max(FILES_IN_A_STEP, files.length),
  };
  for (let start = 0; start < files.length && !token.isCancellationRequested; start += FILES_IN_A_STEP) {
    comments.push(...(await root.call("readComments", { files: files.slice(start, start + FILES_IN_A_STEP) })));
    progress.report(step);
  }
  progress.report({ message: "commits and threads" });
  return token.isCancellationRequested ? undefined : root.call("extract", { comments, commits: true, threads: true });
}

async function extracting(work: Work): Promise<void> {
  const options = { location: vscode.ProgressLocation.Notification, title: "Extracting memories", cancellable: true };
  const extracted = await vscode.window.withProgress(options, work);
  if (!extracted) return;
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
  void vscode.window
    .showInformationMessage(sentences.filter(Boolean).join(" "), ...(made > 0 ? ["Show Review"] : []))
    .then((choice) => choice && vscode.commands.executeCommand("holdfast.review.focus"));
}

/** No API gives an extension another participant's turns. The chat's own Copy All does, so the clipboard is borrowed. */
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
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which model should read the conversation?" }))
    ?.model;
}

/** Of a conversation that is too long for the model, the end is sent, because that is where things are settled. */
async function askModel(model: vscode.LanguageModelChat, conversation: string, token: vscode.CancellationToken) {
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
