import * as vscode from "vscode";
import { inert } from "../../core/base/text/plain";
import type { TurnRecord } from "../../core/features/chat/turn";
import { shortId, typeName } from "../../core/model/memories/vocabulary";
import { withoutLinks } from "../prompts/escape";
import { provideDocuments } from "../workspace/documents";
import type { Services } from "../workspace/feature";
import { logError } from "../workspace/log";
import { Reply } from "./reply";
import { readTurn } from "./turn";

export function startChat(services: Services): void {
  const { context, roots, log } = services;
  const documentOf = provideDocuments(services, "holdfast-memory", async (query) => {
    const explanation = await roots
      .find(query.get("root") ?? "")
      ?.call("explainMemory", { id: query.get("id") ?? "", repaint: true });
    const { renderExplanation } = await import("../../core/render/terminal/explanation");
    return explanation ? inert(renderExplanation(explanation)) : "That folder is no longer open.";
  });

  const participant = vscode.chat.createChatParticipant("holdfast.chat", async (request, history, stream, token) => {
    try {
      const reply = new Reply(stream, ({ id, type, root }) =>
        documentOf(`${typeName(type)} ${shortId(id)}`, { root: root.path, id }),
      );
      const { respond } = await import("../../core/features/chat/respond");
      const { record, failure } = await respond({ ...readTurn(services, request, history, token), reply });
      return { metadata: record, errorDetails: failure ? { message: withoutLinks(failure) } : undefined };
    } catch (error) {
      return { errorDetails: { message: withoutLinks(logError(log, error)) } };
    }
  });
  participant.iconPath = vscode.Uri.joinPath(context.extensionUri, "media", "icon.png");
  participant.followupProvider = {
    provideFollowups: ({ metadata }) => (metadata as TurnRecord | undefined)?.followUps,
  };
  context.subscriptions.push(participant);
}
