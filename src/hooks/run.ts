import { existsSync } from "node:fs";
import { dirname, sep } from "node:path";
import { messageOf } from "../core/base/errors";
import { groupBy } from "../core/base/lists";
import { isEmpty } from "../core/base/objects";
import { inertJson } from "../core/base/text/plain";
import { bestEffort } from "../disk/files";
import { hasHooks, HookFolder } from "../host/agents/hook-folder";
import { findRepository, findWorkspaceRoot, hasMemories } from "../host/git/locate";
import { callingClient } from "./clients/choose";
import { type Action, type Answer, asPayload, type HookEvent, type Payload, textIn } from "./event";
import { type Ask, respond } from "./respond";

export interface HookCall {
  /** The agent, and for some the event's name. */
  args: string[];
  input: string;
  variables: NodeJS.ProcessEnv;
  /** Runs some work that may need a workspace's store. */
  withStore: (folder: HookFolder, kind: Action["kind"], work: (ask: Ask) => Answer) => Promise<Answer>;
}

/** From a payload to what the hook prints. It never throws: after a failure the agent goes on, and the cause is logged. */
export async function runHook({
  args: [configured = "", name],
  input,
  variables,
  withStore,
}: HookCall): Promise<string> {
  let payload: Payload = {};
  let client = bestEffort(() => callingClient(configured, payload, variables)[1]);
  const answers: Answer[] = [];
  const folderAt = (cwd = process.cwd()) => new HookFolder(findWorkspaceRoot(cwd, "git-root"));
  try {
    // A parser's message would quote the payload, which can hold a prompt.
    payload = asPayload(bestEffort(() => JSON.parse(input.replace(/^\uFEFF/, "")) as unknown));
    const [agent, caller] = callingClient(configured, payload, variables);
    const event = (client = caller).read(payload, name);
    const home = folderAt(event?.cwd ?? textIn(payload, "cwd"));
    home.noteRun(agent);
    // A client that runs another's hooks beside its own is answered by its own.
    const isSecond = agent !== configured && hasHooks(home.root, agent);
    for (const [root, local] of event && !isSecond ? byWorkspace(event, home.root) : []) {
      const folder = root === home.root ? home : new HookFolder(root);
      if (!hasMemories(root)) continue;
      answers.push(await withStore(folder, local.action.kind, (ask) => respond(local, caller, folder, ask)));
    }
  } catch (error) {
    const folder = bestEffort(() => folderAt(textIn(payload, "cwd"))) ?? bestEffort(folderAt);
    folder?.log(`${configured}: ${messageOf(error)}`);
  }
  const answer = answers.find(({ denial }) => denial) ?? answers.find((each) => !isEmpty(each)) ?? {};
  const context = answers.flatMap((each) => each.context ?? []).join("\n") || undefined;
  const output = client?.write({ ...answer, context }, payload);
  return output ? `${inertJson(output)}\n` : "";
}

/** A file can be in a workspace below the agent's, or in another worktree of its repository. Any other is left alone. */
function byWorkspace(event: HookEvent, home: string): Map<string, HookEvent> {
  const { action } = event;
  const repository = findRepository(home)?.commonFolder;
  const rootOf = (path: string): string => {
    if (!existsSync(dirname(path))) return rootOf(dirname(path));
    const root = findWorkspaceRoot(dirname(path), "git-root");
    const isOwn =
      `${root}${sep}`.startsWith(home + sep) ||
      (repository !== undefined && findRepository(root)?.commonFolder === repository);
    return isOwn ? root : "";
  };
  const split = <T>(items: T[], pathOf: (item: T) => string, actionOf: (some: T[]) => Action) =>
    new Map(
      [...groupBy(items, (item) => rootOf(pathOf(item)))]
        .filter(([root]) => root)
        .map(([root, some]) => [root, { ...event, action: actionOf(some) }]),
    );
  if (action.kind === "files")
    return split(
      action.paths,
      (path) => path,
      (paths) => ({ ...action, paths }),
    );
  if (action.kind === "before-edit")
    return split(
      action.edits,
      ({ path }) => path,
      (edits) => ({ ...action, edits }),
    );
  return new Map([[home, event]]);
}
