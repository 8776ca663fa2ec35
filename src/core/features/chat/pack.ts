import { fenced, toInlineMarkdown } from "../../base/text/markdown";
import { capitalize, countMemories } from "../../base/text/plain";
import type { MemoryType } from "../../model/memories/vocabulary";
import { placeOfEvidence } from "../evidence/evidence";
import { type ChatFile, type ChatMemory, type ChatRoot, type ChatTurn, rootsWithStores } from "./turn";

export interface PackScope {
  files: ChatFile[];
  /** What the memories are searched by. */
  topic: string;
  types?: MemoryType[];
  /** The ids of memories that go in first, of whatever type. */
  first?: string[];
  /** A task of the turn's root, whose context goes first. */
  task?: string;
}

export type GatheredPack = Awaited<ReturnType<typeof gatherPack>>;

/** Each root answers for its own files. With no file at all, each gives what is project-wide. */
export async function gatherPack(turn: ChatTurn, { files, topic, types, first, task: id }: PackScope, tokens: number) {
  const { open, root: own } = turn;
  const filesIn = (root: ChatRoot) =>
    files.filter((file) => file.root.path === root.path).map(({ path }) => `./${path}`);
  const asked = id ? [own] : rootsWithStores(turn).filter((root) => files.length === 0 || filesIn(root).length > 0);
  const budget = Math.max(1, Math.floor(tokens / asked.length));
  const packs = await Promise.all(
    asked.map(async (root) => {
      const selection = open?.lines && open.root.path === root.path ? { file: open.path, ...open.lines } : undefined;
      const pack = await root.call("assemblePack", {
        brief: true,
        files: filesIn(root),
        question: topic,
        selection,
        types,
        first,
        task: id,
        budget,
      });
      const ids = new Set(pack.included.map(({ id }) => id));
      const memories = pack.memories.filter(({ id }) => ids.has(id)).map((memory): ChatMemory => ({ ...memory, root }));
      return { ...pack, memories };
    }),
  );
  return {
    memories: packs.flatMap(({ memories }) => memories),
    markdown: packs.flatMap(({ markdown }) => markdown || []).join("\n"),
    evidence: packs.flatMap(({ evidence = [] }) => evidence),
    tokens: packs.reduce((sum, pack) => sum + pack.tokens, 0),
    omitted: packs.reduce((sum, { omitted }) => sum + omitted.length, 0),
  };
}

export function showPack(
  { reply }: ChatTurn,
  scope: PackScope,
  { memories, omitted, markdown, evidence }: GatheredPack,
): void {
  // Markdown headings are too large for the chat, so they become bold text.
  if (scope.task) return reply.say(markdown.replace(/^#+ (.*)$/gm, "**$1**"));
  const paths = pathsOf(scope);
  const subject =
    paths.length > 3 ? `${paths.length} files` : toInlineMarkdown(paths.join(", ")) || "the whole project";
  if (memories.length > 0) reply.list(`${capitalize(countMemories(memories.length))} for ${subject}`, memories);
  else reply.say(`No ${scope.types ? "constraints or gotchas" : "memories"} apply to ${subject} yet.`);
  for (const each of evidence)
    reply.say(`\n\n**Supporting material** from ${toInlineMarkdown(placeOfEvidence(each))}\n${fenced(each.text)}\n`);
  if (omitted > 0) reply.say(`\n\nLeft out: ${omitted}. Preview Context says why.`);
  if (memories.length === 0) reply.button("Add a Memory", "add");
}

export function pathsOf({ files }: PackScope): string[] {
  return [...new Set(files.map(({ path }) => path))];
}
