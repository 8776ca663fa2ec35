import { posix } from "node:path";
import * as vscode from "vscode";
import { formatAnchor } from "../../core/anchors/anchor";
import { withoutIcons, type Services } from "../workspace/feature";
import type { AnchorOffer } from "./prompts";

export const PROJECT_WIDE: AnchorOffer = { label: "$(globe) The whole project", description: "no anchor", anchors: [] };

/** The anchors that suit a file, a folder or the selection in it, the likeliest first. */
export async function anchorOffers(
  { roots }: Services,
  uri?: vscode.Uri,
  withSelection = true,
): Promise<AnchorOffer[]> {
  const path = uri && roots.locate(uri)?.path;
  if (!uri || !path) return [];
  const offer = (icon: string, label: string, anchor: string): AnchorOffer => ({
    label: `$(${icon}) ${label}`,
    description: withoutIcons(anchor),
    anchors: [`./${anchor}`],
  });
  const stat = await Promise.resolve(vscode.workspace.fs.stat(uri)).catch(() => undefined);
  if (stat && stat.type & vscode.FileType.Directory) return [offer("folder", "This folder", `${path}/`)];

  const folder = posix.dirname(path);
  const wider = [
    offer("file", "This file", path),
    ...(folder === "." ? [] : [offer("folder", "This folder", `${folder}/`)]),
  ];
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  if (!editor || !withSelection) return wider;

  const { start, end, isEmpty } = editor.selection;
  // Selecting whole lines leaves the cursor at the start of the next one.
  const endLine = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const lines = offer(
    "selection",
    isEmpty ? "This line" : "The selected lines",
    formatAnchor({ path, startLine: start.line + 1, endLine }),
  );
  return isEmpty ? [...wider, lines] : [lines, ...wider];
}
