import { isDeeperThan, parseJson } from "../changes/read";
import { redactFile } from "../changes/redact";
import { compareText } from "../fold/order";
import { rowOf } from "../fold/row";
import { twinsOf } from "../memories/lookup";
import type { StoredMemory } from "../memories/memory";
import { inertJson } from "../text/plain";
import type { Workspace } from "../workspace";
import { isChangeLine, memoryLineSchema } from "./lines";

export interface ExportOptions {
  includePrivate?: boolean;
  /** Writes the changes themselves, from which memories, modules and history all come back. */
  history?: boolean;
}

export function exportJsonl(workspace: Workspace, options: ExportOptions): { text: string; count: number } {
  const lines = options.history ? changeLines(workspace, options) : memoryLines(workspace, options);
  return { text: lines.map((line) => `${inertJson(line)}\n`).join(""), count: lines.length };
}

/** Whether a file's text is an earlier export, which a new one may replace. */
export function isExport(text: string): boolean {
  const first = parseJson(text.split("\n", 1)[0] ?? "");
  return text.trim() === "" || isChangeLine(first) || memoryLineSchema.safeParse(first).data?.provenance != null;
}

/** Oldest first, retired memories included, so that chains of supersession survive. */
function memoryLines({ store }: Workspace, { includePrivate }: ExportOptions): StoredMemory[] {
  const rows = store.list({ includeSuperseded: true }).memories.reverse();
  if (includePrivate) return rows;
  // A private twin can lend a row its anchors or its id, so the rows are built again from the shared records alone.
  const sharedRow = (content: string) =>
    rowOf(twinsOf(store, content).filter(({ journal }) => journal === "shared"))?.memory;
  return rows.flatMap(({ content }) => {
    const memory = sharedRow(content);
    const successor = store.memory(memory?.supersededBy ?? "");
    return memory ? [{ ...memory, supersededBy: (successor && sharedRow(successor.content)?.id) ?? null }] : [];
  });
}

function changeLines({ journal, store }: Workspace, { includePrivate }: ExportOptions) {
  const forgotten = store.forgottenIds();
  return journal
    .files()
    .filter((file) => includePrivate || file.journal === "shared")
    .sort((a, b) => compareText(a.name, b.name))
    .map(({ journal, name, text }) => ({ journal, name, change: parseJson(redactFile(text, forgotten) ?? text) }))
    .filter(({ change }) => change !== undefined && !isDeeperThan(change, 100));
}
