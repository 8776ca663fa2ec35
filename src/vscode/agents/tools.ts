import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import { HoldfastError } from "../../core/errors";
import { inWorktree } from "../../host/worktrees";
import { Conversation, type Perform } from "../../tools/tool";
import { TOOLS } from "../../tools/tools";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { fieldOf } from "../workspace/targets";

/** The editor does not tell a tool which agent or chat is calling, so each root has one conversation. */
const AGENT = "vscode";

export function startTools(services: Services): void {
  const conversations = new Map<string | undefined, Conversation>();
  for (const tool of TOOLS) {
    const invoke = async ({ input }: { input: unknown }) => {
      const root = vscode.workspace.isTrusted ? await rootFor(services, input) : undefined;
      const conversation = conversations.get(root?.path) ?? new Conversation(AGENT);
      conversations.set(root?.path, conversation);
      const perform: Perform = (name, given) =>
        root?.call(name, given) ?? Promise.reject(new HoldfastError("restricted", "No trusted folder is open."));
      const { text, isError } = await tool.call(input, perform, conversation);
      if (isError) throw new Error(text);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    };
    services.context.subscriptions.push(vscode.lm.registerTool(tool.name, { invoke }));
  }
}

/** The root that has the first absolute path or the id, else the active file's, else the first. */
async function rootFor({ roots, openFiles }: Services, input: unknown): Promise<Root | undefined> {
  const usual = (openFiles.active && openFiles.rootOf(openFiles.active)) ?? roots.withStores[0] ?? roots.all[0];
  if (roots.all.length < 2 || typeof input !== "object" || input === null) return usual;
  const paths = ["files", "anchors"].flatMap((name): unknown => Reflect.get(input, name));
  const path = paths.find((each): each is string => typeof each === "string" && isAbsolute(each));
  if (path)
    return roots.locate(vscode.Uri.file(path))?.root ?? roots.all.find((root) => inWorktree(root.path, path)) ?? usual;

  const [id, thread] = [fieldOf(input, "id") ?? fieldOf(input, "oldId"), fieldOf(input, "thread")];
  for (const root of id || thread ? roots.all : []) {
    const found = id ? root.hasStore && root.call("getMemory", { id }) : root.call("getThread", { id: thread ?? "" });
    if (await Promise.resolve(found).catch(() => false)) return root;
  }
  return usual;
}
