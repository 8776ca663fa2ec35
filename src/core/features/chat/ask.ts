import * as vscode from "vscode";
import { Citations } from "./citations";
import { buildMessages, packBudget, type Material } from "./prompt";
import { HoldfastError, messageOf } from "../../base/errors";
import { placeOfEvidence } from "../evidence/evidence";
import { shortId, type MemoryType } from "../../model/memories/vocabulary";
import { fenced, toInlineMarkdown } from "../../base/text/markdown";
import { capitalize, countMemories } from "../../base/text/plain";
import type { Root } from "../../../vscode/workspace/root";
import type { Location } from "../../../vscode/workspace/roots";
import { historyOf, resumedBy } from "./history";
import type { Shown } from "../../../vscode/chat/reply";
import { excerptsOf, placesOf, type ChatTurn, type Done } from "../../../vscode/chat/turn";

const SMALLEST_ROOM = 50;

interface Scope {
  files: Location[];
  /** What the memories are searched by. */
  topic: string;
  types?: MemoryType[];
  /** A task of the turn's root, whose context goes first. */
  task?: string;
}

type Gathered = Awaited<ReturnType<typeof gather>>;

/** A question with no command. */
export async function ask(turn: ChatTurn): Promise<Done> {
  const { prompt, open, attached } = turn;
  if (prompt === "") return showContext(turn);
  const history = await historyOf(turn);
  const resumed = await resumedBy(turn);
  const excerpts = await excerptsOf([...(open?.lines ? [open] : []), ...attached]);
  // A follow-up such as "and why?" has its subject in the question before it.
  const topic = [prompt, history.at(-1)?.question ?? resumed?.goal].filter(Boolean).join("\n");
  const scope = { files: [...placesOf(turn), ...(resumed?.files ?? [])], topic };
  return consult(turn, scope, { task: "answer", question: prompt, excerpts, history, resumed: resumed?.notes });
}

export async function showContext(turn: ChatTurn): Promise<Done> {
  const scope = { files: placesOf(turn), topic: turn.prompt };
  const pack = await gather(turn, scope, packBudget(turn.model.maxInputTokens));
  showPack(turn, scope, pack);
  return { used: pack.memories, files: scope.files, followUps: followUpsFor(turn, pack.memories) };
}

/** A task's context: the one that is named, or the current one. Any other text is a question about the current one. */
export async function task(turn: ChatTurn): Promise<Done> {
  const { root, prompt, reply, model } = turn;
  const named = prompt
    ? await root.call("getWork", { id: prompt, kind: "task" }).catch((error: unknown) => {
        if (error instanceof HoldfastError && error.code === "not-found") return undefined;
        throw error;
      })
    : undefined;
  const item = named?.item ?? (await root.call("getCurrentTask", {})).task;
  if (!item) {
    reply.say(`${prompt ? "No task has that id or title, and there" : "There"} is no current task.`);
    reply.button("Set the Current Task", "setCurrentTask");
    return {};
  }
  if (prompt && !named) {
    const scope = { files: turn.attached, topic: prompt, task: item.id };
    const excerpts = await excerptsOf(turn.attached);
    return consult(turn, scope, { task: "answer", question: prompt, excerpts, history: await historyOf(turn) });
  }
  const scope = { files: [], topic: "", task: item.id };
  const pack = await gather(turn, scope, packBudget(model.maxInputTokens));
  showPack(turn, scope, pack);
  return {
    used: pack.memories,
    followUps: item.current ? [{ command: "task", prompt: "What should I do next?" }] : [],
  };
}

/** Checks the selection, or else the uncommitted changes, against the constraints and gotchas that apply. */
export async function review(turn: ChatTurn): Promise<Done> {
  const { root, open, attached, reply } = turn;
  const chosen = [...(open?.lines ? [open] : []), ...attached];
  const { changes, total } = chosen.length > 0 ? { changes: [], total: 0 } : await root.call("workingDiff", {});
  const excerpts = [...(await excerptsOf(chosen)), ...changes.map(({ path, text }) => ({ label: path, text }))];
  if (total > changes.length) {
    const cause = "The rest are too many, binary, or seem to hold a credential.";
    reply.say(`*Only ${changes.length} of ${total} changed files are checked. ${cause}*\n\n`);
  }
  if (excerpts.length === 0) {
    reply.say("There is nothing to review. Select some code, attach a file, or save a change.");
    return {};
  }
  const files = [...chosen, ...changes.map(({ path }) => ({ root, path }))];
  const question = turn.prompt || (chosen.length > 0 ? "Review this code." : "Review these uncommitted changes.");
  const scope: Scope = { files, topic: turn.prompt, types: ["constraint", "gotcha"] };
  return consult(turn, scope, { task: "review", question, excerpts, history: [] });
}

/** Gives the model the memories, and streams its answer. If it fails, the memories are shown instead. */
async function consult(turn: ChatTurn, scope: Scope, given: Omit<Material, "files">): Promise<Done> {
  const { model, token, reply } = turn;
  const material = { ...given, files: pathsOf(scope) };
  let pack = await gather(turn, scope, packBudget(model.maxInputTokens));
  const { question } = given;
  if (pack.markdown === "" && (given.task === "review" || (given.history.length === 0 && !given.resumed))) {
    showPack(turn, scope, pack);
    return { files: scope.files };
  }
  let answer = "";
  try {
    const fitted = await fit(turn, scope, material, pack);
    ({ pack } = fitted);
    if (fitted.cut) reply.say("*The code is longer than this model takes, so it sees only part of it.*\n\n");
    reply.refer(pack.memories);
    const citations = new Citations(pack.memories);
    for await (const chunk of (await model.sendRequest(fitted.messages, {}, token)).text) {
      if (token.isCancellationRequested) break;
      answer += chunk;
      for (const part of citations.push(chunk)) {
        if (typeof part === "string") reply.say(part);
        else reply.cite(part);
      }
    }
    reply.say(citations.end());
    const cited = [...citations.cited];
    if (cited.length > 0) reply.list("Memories cited", cited);
    const references = cited.map(({ root, id }) => ({ root: root.path, memoryId: id }));
    return {
      question,
      answer,
      cited: references,
      used: pack.memories,
      files: scope.files,
      followUps: followUpsFor(turn, cited),
    };
  } catch (error) {
    const done = { question, answer, used: pack.memories, files: scope.files };
    if (token.isCancellationRequested) return done;
    showPack(turn, scope, pack);
    return {
      ...done,
      failure: error instanceof HoldfastError ? error.message : `The model failed: ${messageOf(error)}`,
    };
  }
}

/** The model counts in its own tokens, so what is meant for it is shrunk until its own count fits. */
async function fit(turn: ChatTurn, scope: Scope, material: Material, whole: Gathered) {
  const { model, token } = turn;
  const build = async (markdown: string, room: number) => {
    const { messages: texts, cut } = buildMessages(material, markdown, room);
    const { LanguageModelChatMessage: Message } = vscode;
    const messages = texts.map(({ role, text }) => (role === "user" ? Message.User(text) : Message.Assistant(text)));
    const counts = await Promise.all(messages.map((message) => Promise.resolve(model.countTokens(message, token))));
    return { messages, cut, tokens: counts.reduce((sum, tokens) => sum + tokens, 0) };
  };
  for (let room = model.maxInputTokens - (await build("", 0)).tokens; room >= SMALLEST_ROOM; room /= 2) {
    const pack = whole.tokens <= packBudget(room) ? whole : await gather(turn, scope, packBudget(room));
    const built = await build(pack.markdown, room);
    if (built.tokens <= model.maxInputTokens) return { ...built, pack };
  }
  throw new HoldfastError("limit", "The question leaves this model no room for memories. Shorten it.");
}

/** Each root answers for its own files. With no file at all, each gives what is project-wide. */
async function gather(
  { services, open, root: own }: ChatTurn,
  { files, topic, types, task: id }: Scope,
  tokens: number,
) {
  const filesIn = (root: Root) => files.filter((file) => file.root.path === root.path).map(({ path }) => `./${path}`);
  const asked = id ? [own] : services.roots.withStores.filter((root) => files.length === 0 || filesIn(root).length > 0);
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
        task: id,
        budget,
      });
      const ids = new Set(pack.included.map(({ id }) => id));
      const memories = pack.memories.filter(({ id }) => ids.has(id)).map((memory): Shown => ({ ...memory, root }));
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

function showPack({ reply }: ChatTurn, scope: Scope, { memories, omitted, markdown, evidence }: Gathered): void {
  // A heading of the pack's size would dwarf the chat.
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

function pathsOf({ files }: Scope): string[] {
  return [...new Set(files.map(({ path }) => path))];
}

function followUpsFor({ open }: ChatTurn, [first]: Shown[]): vscode.ChatFollowup[] {
  const subject = open?.lines ? "the selection" : "my changes";
  return [
    ...(first ? [{ command: "why", prompt: shortId(first.id), label: `Why do we believe ${shortId(first.id)}?` }] : []),
    { command: "review", prompt: `Review ${subject}.`, label: `Check ${subject} against the constraints` },
  ];
}
