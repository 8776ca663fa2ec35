import * as vscode from "vscode";
import type { Excerpt } from "../../core/features/chat/prompt";
import { HoldfastError } from "../../core/base/errors";
import { distinct } from "../../core/base/lists";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import type { Location } from "../workspace/roots";
import type { MemoryReference } from "../workspace/targets";
import type { Reply } from "./reply";

/** What a turn leaves in its result, which is all that later turns know of it. */
export interface Trace {
  root?: string;
  thread?: string;
  /** The checkpoint that `/resume` picked up. */
  resumedAt?: number;
  question?: string;
  /** The model's own words. */
  answer?: string;
  cited?: MemoryReference[];
  followUps?: vscode.ChatFollowup[];
}

/** What a command hands back. `used` and `files` go into the turn's checkpoint. */
export interface Done extends Trace {
  used?: { id: string; root: Root }[];
  files?: Location[];
  failure?: string;
}

export interface Place extends Location {
  uri: vscode.Uri;
  lines?: { startLine: number; endLine: number };
}

/** One message to the participant, and all that surrounds it. */
export interface ChatTurn {
  services: Services;
  prompt: string;
  model: vscode.LanguageModelChat;
  token: vscode.CancellationToken;
  reply: Reply;
  earlier: Trace[];
  /** The root that commands act on. */
  root: Root;
  /** The active file, with its selection. */
  open?: Place;
  attached: Place[];
}

export function readTurn(
  services: Services,
  request: vscode.ChatRequest,
  { history }: vscode.ChatContext,
): Omit<ChatTurn, "token" | "reply"> {
  const { roots, openFiles } = services;
  const placeOf = (uri: vscode.Uri, range?: vscode.Range): Place[] => {
    const location = roots.locate(uri);
    if (!location || !range || range.isEmpty) return location ? [{ ...location, uri }] : [];
    const endLine = range.end.line + (range.end.character === 0 ? 0 : 1);
    return [{ ...location, uri, lines: { startLine: range.start.line + 1, endLine } }];
  };
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document === openFiles.active);
  const [open] = openFiles.active ? placeOf(openFiles.active.uri, editor?.selection) : [];
  const attached = request.references
    // The editor attaches the open file and its own instruction files by itself.
    .filter(({ id }) => !/^vscode\.(implicit|prompt|instructions)/.test(id))
    .flatMap(({ value }) =>
      value instanceof vscode.Location
        ? placeOf(value.uri, value.range)
        : value instanceof vscode.Uri
          ? placeOf(value)
          : [],
    );
  const earlier = history.flatMap((turn) =>
    turn instanceof vscode.ChatResponseTurn ? [turn.result.metadata ?? {}] : [],
  );
  const root = (attached[0] ?? open)?.root ?? roots.withStores[0] ?? roots.all[0];
  if (!root) throw new HoldfastError("invalid", "Open a folder first. Memories are kept in it.");
  return { services, prompt: request.prompt.trim(), model: request.model, earlier, root, open, attached };
}

export function placesOf({ open, attached }: ChatTurn): Place[] {
  return [...(open ? [open] : []), ...attached];
}

/** The text of selections and attached files. A folder or a binary file has none. */
export async function excerptsOf(places: Place[]): Promise<Excerpt[]> {
  const excerpts = places.map(async ({ uri, path, lines }) => {
    const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
    const range = lines && new vscode.Range(lines.startLine - 1, 0, lines.endLine, 0);
    const label = lines ? `${path}:${lines.startLine}-${lines.endLine}` : path;
    return document ? [{ label, text: document.getText(range).trimEnd() }] : [];
  });
  return distinct((await Promise.all(excerpts)).flat(), ({ label }) => label);
}
