import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { marksOf } from "../../core/memories/describe";
import { shortId, typeName } from "../../core/memories/vocabulary";
import type { Candidate } from "../../core/packs/candidates";
import { buildPrompt, citedIn } from "../../core/packs/prompt";
import { toInlineMarkdown, toMarkdown } from "../../core/text/markdown";
import { capitalize, countMemories } from "../../core/text/plain";
import { actionLinks } from "../marks/card";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import type { Location } from "../workspace/roots";

const MOST_TOKENS = 4000;
const TOKENS_FOR_INSTRUCTIONS = 300;

type Cited = Candidate & { root: Root };

export function startChat(services: Services): void {
  const participant = vscode.chat.createChatParticipant("holdfast.chat", (request, _history, stream, token) =>
    respond(services, request, stream, token),
  );
  participant.iconPath = vscode.Uri.joinPath(services.context.extensionUri, "media", "icon.png");
  services.context.subscriptions.push(participant);
}

async function respond(
  services: Services,
  request: vscode.ChatRequest,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<vscode.ChatResult | undefined> {
  if (!vscode.workspace.isTrusted)
    return { errorDetails: { message: "Holdfast gives no memories to a model in Restricted Mode." } };
  if (services.roots.all.length === 0)
    return { errorDetails: { message: "Open a folder first. Memories are kept in it." } };
  const locations = filesOf(services, request);
  const files = [...new Set(locations.map(({ path }) => path))];
  // The model counts in its own tokens, not in ours, so the pack takes only half of what is left.
  const room =
    (request.model.maxInputTokens - TOKENS_FOR_INSTRUCTIONS - Buffer.byteLength(request.prompt + files.join())) / 2;
  const { memories, markdown, omitted } = await gather(
    services,
    locations,
    request.prompt,
    Math.min(MOST_TOKENS, room),
  );
  const subject = files.length > 0 ? files.map((file) => toInlineMarkdown(file)).join(", ") : "the whole project";
  const showAll = () => {
    list(stream, `**${capitalize(countMemories(memories.length))} for ${subject}**`, memories);
    if (omitted > 0) stream.markdown(`\n\n${countMemories(omitted)} more were left out. Preview Context says why.`);
  };

  if (memories.length + omitted === 0) {
    stream.markdown(`No memories apply to ${subject} yet.`);
    stream.button({ command: "holdfast.add", title: "Add a Memory" });
    return undefined;
  }
  if (request.command === "context" || request.prompt.trim() === "") {
    showAll();
    return undefined;
  }

  let answer = "";
  try {
    const messages = [buildPrompt(files, markdown), request.prompt].map((text) =>
      vscode.LanguageModelChatMessage.User(text),
    );
    for await (const text of (await request.model.sendRequest(messages, {}, token)).text) {
      answer += text;
      stream.markdown(text);
    }
  } catch (error) {
    if (token.isCancellationRequested) return undefined;
    showAll();
    return { errorDetails: { message: `The model failed: ${messageOf(error)}` } };
  }
  const cited = citedIn(answer, memories);
  list(
    stream,
    cited.length > 0 ? "**Memories cited**" : "**Memories given to the model**",
    cited.length > 0 ? cited : memories.slice(0, 10),
  );
  return undefined;
}

/** The open file and the attached ones. */
function filesOf({ roots, openFiles }: Services, request: vscode.ChatRequest): Location[] {
  const attached = request.references.map(({ value }) => (value instanceof vscode.Location ? value.uri : value));
  return [openFiles.active?.uri, ...attached].flatMap((uri) =>
    uri instanceof vscode.Uri ? (roots.locate(uri) ?? []) : [],
  );
}

/** Each root answers for its own files. With no file at all, each gives what is project-wide. */
async function gather({ roots }: Services, locations: Location[], question: string, tokens: number) {
  const filesIn = (root: Root) =>
    locations.filter((location) => location.root.path === root.path).map(({ path }) => `./${path}`);
  const asked = roots.withStores.filter((root) => locations.length === 0 || filesIn(root).length > 0);
  const budget = Math.max(1, Math.floor(tokens / asked.length));
  const packs = await Promise.all(
    asked.map(async (root) => ({
      root,
      ...(await root.call("assemblePack", { files: filesIn(root), question, budget })),
    })),
  );
  return {
    memories: packs.flatMap(({ root, memories, included }) =>
      memories
        .filter(({ id }) => included.some((each) => each.id === id))
        .map((memory): Cited => ({ ...memory, root })),
    ),
    markdown: packs.map(({ markdown }) => markdown).join("\n"),
    omitted: packs.reduce((sum, { omitted }) => sum + omitted.length, 0),
  };
}

/** A heading with the link, then the text. They are separate strings, and only the heading is trusted. */
function list(stream: vscode.ChatResponseStream, heading: string, memories: Cited[]): void {
  stream.markdown(`\n\n${heading}\n\n`);
  for (const memory of memories) {
    const label = `**${capitalize(typeName(memory.type))}** ${shortId(memory.id)}`;
    const facts = toInlineMarkdown([...marksOf(memory), ...memory.reasons].join(" · "));
    stream.markdown(actionLinks({ root: memory.root.path, memoryId: memory.id }, [[label, "why"]]));
    stream.markdown(new vscode.MarkdownString(`${toMarkdown(memory.content)}  \n*${facts}*\n\n`));
  }
}
