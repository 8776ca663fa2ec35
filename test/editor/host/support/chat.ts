// Talks to the real chat panel, whose model is test/fixtures/scripted-model.
import assert from "node:assert/strict";
import * as vscode from "vscode";
import * as exchange from "../../../fixtures/scripted-model/exchange";
import { afterCase } from "./cleanup";
import { api, eventually } from "./extension";

const folder = process.env[exchange.FOLDER_VARIABLE];

/** Starts an empty conversation, with these replies queued for the model. */
export async function newChat(...turns: exchange.Turn[]): Promise<void> {
  // A message that is sent before the editor lists the model reaches no participant.
  await eventually(async () => assert.ok((await vscode.lm.selectChatModels()).length > 0));
  exchange.clearExchange(folder);
  for (const turn of turns) exchange.queueTurn(folder, turn);
  afterCase(() => vscode.commands.executeCommand("workbench.action.closeAuxiliaryBar"));
  await vscode.commands.executeCommand("workbench.action.chat.open");
  await vscode.commands.executeCommand("workbench.action.chat.newChat");
}

/** Sends a message, and returns the finished response with its Markdown escapes undone. */
export async function chat(query: string) {
  const result = await vscode.commands.executeCommand<vscode.ChatResult>("workbench.action.chat.open", {
    query,
    blockOnResponse: true,
  });
  await api.waitUntilIdle();
  // No API gives an extension the text of a response.
  await vscode.commands.executeCommand("workbench.action.chat.copyAll");
  const conversation = await vscode.env.clipboard.readText();
  assert.ok(conversation.includes(query), `The conversation lacks the message: ${conversation}`);
  return {
    text: conversation.slice(conversation.lastIndexOf(query) + query.length).replaceAll("\\", ""),
    error: result?.errorDetails?.message,
    followUps: (result?.metadata?.followUps ?? []) as vscode.ChatFollowup[],
  };
}

export const modelRequests = () => exchange.readRequests(folder);

export function lastRequestText(): string {
  return modelRequests()
    .at(-1)
    .map(({ text }) => text)
    .join("\n");
}
