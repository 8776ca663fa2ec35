import { messageOf } from "../core/base/errors";
import { oneLine } from "../core/base/text/plain";
import type { AgentId } from "../core/model/agents";
import { bestEffort } from "../disk/files";
import { hasHooks, HookFolder } from "../host/agents/hook-folder";
import { findRepository, hasMemories, realFolder } from "../host/git/locate";
import type { Ask, Call, StoreUse } from "./call";
import { callingClient } from "./clients/choose";
import { type Action, type Answer, asPayload, type Client, type HookEvent, type Payload, textIn } from "./event";
import { record } from "./record";
import { respond } from "./respond";
import { tell, withoutOthersWork } from "./stop";
import { WorkLog } from "./work-log";
import { byWorkspace, isOwn, workspacesAround } from "./workspaces";

/** The actions at which a failure means that a guard went unchecked. */
const CHECKS: Partial<Record<Action["kind"], string>> = {
  stop: "At the agent's stop",
  "before-edit": "Before an edit",
  "before-command": "Before a command",
};

export interface HookCall {
  /** The agent, and for some the event's name. */
  args: string[];
  input: string;
  variables: NodeJS.ProcessEnv;
  /** Runs some work that may need a workspace's store. */
  withStore: (use: StoreUse, work: (ask: Ask) => Answer) => Promise<Answer>;
  index: Call["index"];
  guards: Call["guards"];
}

/** From a payload to what the hook prints. It never throws: after a failure the agent goes on, and the cause is logged. */
export async function runHook(hook: HookCall): Promise<string> {
  const {
    args: [configured = "", name],
    input,
    variables,
  } = hook;
  let payload: Payload = {};
  let client = bestEffort(() => callingClient(configured, payload, variables)[1]);
  const answers: Answer[] = [];
  const folderAt = (cwd = process.cwd()) => new HookFolder(workspacesAround(cwd)[0]);
  try {
    // A parser's message would quote the payload, which can hold a prompt.
    payload = asPayload(bestEffort(() => JSON.parse(input.replace(/^\uFEFF/, "")) as unknown));
    const [agent, caller] = callingClient(configured, payload, variables);
    const events = (client = caller).read(payload, name);
    const home = folderAt(events[0]?.cwd ?? textIn(payload, "cwd"));
    home.noteRun(agent);
    // A client that runs another's hooks beside its own is answered by its own.
    const isSecond = agent !== configured && hasHooks(home.root, agent);
    for (const event of isSecond ? [] : events) {
      // A denied call's context may be dropped, and its memories must not count as told.
      if (event.action.kind === "files" && answers.some(({ denial }) => denial)) break;
      if (event.action.kind === "unknown-tool") home.noteUnknownTool(agent, event.action.name);
      else answers.push(...(await answerAll(event, [agent, caller], home, hook)));
    }
  } catch (error) {
    const folder = bestEffort(() => folderAt(textIn(payload, "cwd"))) ?? bestEffort(folderAt);
    folder?.log(`${configured}: ${messageOf(error)}`);
  }
  const joined = (part: Exclude<keyof Answer, "record">) =>
    answers.flatMap((each) => each[part] ?? []).join("\n") || undefined;
  const answer = {
    context: joined("context"),
    denial: joined("denial"),
    sendBack: joined("sendBack"),
    notice: joined("notice"),
  };
  const output = client?.write(answer, payload);
  // PowerShell reads a program's output in the console's code page, which only ASCII survives.
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return output ? `${JSON.stringify(output).replace(/[^ -~]/g, escape)}\n` : "";
}

/** Asks each workspace that an event concerns. One that fails keeps no other from answering. */
async function answerAll(
  received: HookEvent,
  [agent, client]: [AgentId, Client],
  { root: home }: HookFolder,
  { withStore, index, guards, args: [configured = ""] }: HookCall,
): Promise<Answer[]> {
  const { action } = received;
  const top = workspacesAround(home).at(-1) ?? home;
  const work = new WorkLog(new HookFolder(top), received.session);
  const event = bestEffort(() => work.attribute(received)) ?? received;
  const parts = [...byWorkspace(action, home, work.visited)];
  const named = action.kind === "after-command" ? action.places.map((place) => workspacesAround(place)[0]) : [];
  const edited = action.kind === "before-edit" ? parts.map(([root]) => root) : [];
  work.visit([home, ...named.filter((root) => isOwn(root, home)), ...edited]);

  const inStore = async (root: string, run: (ask: Ask, folder: HookFolder) => Answer): Promise<Answer> => {
    const folder = new HookFolder(root);
    try {
      const answer = await withStore({ folder, kind: action.kind, reader: client.reader }, (ask) => run(ask, folder));
      record(folder, event.session, answer);
      return answer;
    } catch (error) {
      folder.log(`${configured}: ${messageOf(error)}`);
      const moment = CHECKS[action.kind];
      const isCheck = moment !== undefined && ((action.kind === "stop" && !action.isRepeat) || client.showsNotices);
      const text = `- ${oneLine(`${moment ?? ""}: ${messageOf(error)}`, 400)}\n`;
      const failures = [{ key: text, text }];
      if (!isCheck && action.kind === "before-command") bestEffort(() => work.write({ pending: { root, failures } }));
      return isCheck
        ? tell(client, { failures: action.kind === "stop" ? work.report("person", failures) : failures })
        : {};
    }
  };

  if (action.kind === "stop") {
    const known = [...work.visited].filter((root) => bestEffort(() => realFolder(root)));
    const roots = known.filter((root) => hasMemories(root) || work.guardsIn(root).length > 0);
    // A shell can change any workspace of the repository, and leaves no word of which.
    const searched = await inStore(roots[0] ?? top, (ask) => {
      roots.push(...withoutOthersWork(ask("findChangedWorkspaces", { start: work.start }).roots, work));
      return {};
    });
    const answers = [searched];
    for (const root of new Set(roots))
      answers.push(
        await inStore(root, (ask, folder) =>
          respond(event, { agent, client, root, home, folder, work, index, guards }, ask),
        ),
      );
    return answers;
  }
  const answers: Answer[] = [];
  for (const [root, part] of parts) {
    // A repository without memories at its top may have some further down, so its start is recorded too.
    if (!hasMemories(root) && !(action.kind === "start" && findRepository(root))) continue;
    const local = { ...event, action: part };
    answers.push(
      await inStore(root, (ask, folder) =>
        respond(local, { agent, client, root, home, folder, work, index, guards }, ask),
      ),
    );
  }
  return answers;
}
