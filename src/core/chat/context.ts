import { formatAnchor } from "../anchors/anchor";
import { distinct } from "../fold/row";
import { compareApplicable, memoriesFor, type Applicable } from "../matching/applicable";
import { markSeen } from "../memories/expiry";
import { cautionsOf } from "../memories/describe";
import { shortId } from "../memories/vocabulary";
import { inertJson } from "../text/plain";
import type { Workspace } from "../workspace";

export interface ChatContext {
  /** Most important first. */
  memories: Applicable[];
  /** The memories as lines for `buildPrompt`. */
  lines: string[];
  /** How many more apply than fit. */
  omitted: number;
}

/** The memories for some files that fit in a size. One that does not fit is skipped, and never cut. */
export function assembleContext(workspace: Workspace, input: { files: string[]; maxBytes: number }): ChatContext {
  const queries = input.files.length > 0 ? input.files.map((file) => ({ file })) : [{}];
  const ranked = queries.flatMap((query) => memoriesFor(workspace, query).memories);
  if (queries.length > 1) ranked.sort((a, b) => compareApplicable(a, b));
  const context: ChatContext = { memories: [], lines: [], omitted: 0 };
  let room = input.maxBytes;
  for (const memory of distinct(ranked, ({ id }) => id)) {
    const line = lineFor(memory);
    const size = Buffer.byteLength(line) + 1;
    if (size > room) context.omitted++;
    else {
      room -= size;
      context.memories.push(memory);
      context.lines.push(line);
    }
  }
  markSeen(workspace, { ids: context.memories.map(({ id }) => id) });
  return context;
}

/** One line of JSON with no `<` in it, so that no text can end its own entry or the block around it. */
function lineFor(memory: Applicable): string {
  const { id, type, priority, title, content, anchors } = memory;
  const cautions = cautionsOf(memory);
  const entry = {
    id: shortId(id),
    type,
    priority: priority === "normal" ? undefined : priority,
    anchors: anchors.length > 0 ? anchors.map(formatAnchor) : undefined,
    cautions: cautions.length > 0 ? cautions : undefined,
    title: title ?? undefined,
    text: content,
  };
  return inertJson(entry).replaceAll("<", "\\u003c");
}
