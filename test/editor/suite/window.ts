// Reads what Holdfast shows through the editor's own API.
import { execFile } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { cliPath, nodePath } from "./runner";

export const [shop, empty] = vscode.workspace.workspaceFolders.map((folder) => folder.uri);

export async function cli(folder, ...args) {
  return JSON.parse((await promisify(execFile)(nodePath, [cliPath, "-C", folder.fsPath, ...args, "--json"])).stdout);
}

export const git = (...args) => promisify(execFile)("git", args, { cwd: shop.fsPath });

export const features = () => vscode.extensions.getExtension("holdfast.holdfast").activate();

export async function open(folder, path) {
  await features();
  return (await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, path))).document;
}

/** Retries assertions until they hold. */
export async function eventually(check) {
  for (const deadline = Date.now() + 15_000; ; await setTimeout(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** A view's rows, indented by depth. */
export async function rows(view) {
  const walk = async (nodes, depth) => {
    const lines = [];
    for (const { item, children } of nodes) {
      lines.push(
        " ".repeat(depth) + (item.label || item.description),
        ...(await walk((await children?.()) ?? [], depth + 1)),
      );
    }
    return lines;
  };
  return walk(await (await features())[view].top(), 0);
}

/** Holdfast's part of the hover, with its Markdown escapes undone. Line and column count from 1. */
export async function hoverText(document, line, column = 1) {
  const hovers = await vscode.commands.executeCommand(
    "vscode.executeHoverProvider",
    document.uri,
    new vscode.Position(line - 1, column - 1),
  );
  const texts = hovers.map(({ contents }) => contents.map(({ value }) => value).join("\n"));
  return texts
    .filter((text) => text.includes("command:holdfast.why"))
    .join("\n")
    .replaceAll("\\", "");
}

export async function lensTitles(document) {
  const lenses = await vscode.commands.executeCommand("vscode.executeCodeLensProvider", document.uri);
  return lenses.filter(({ command }) => command?.command.startsWith("holdfast.")).map(({ command }) => command.title);
}
