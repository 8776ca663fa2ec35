import { fittingBrief, JOURNAL_DENIAL, ON_CORRECTIONS, renderBrief, renderDenial } from "../core/render/hooks";
import { bestEffort } from "../disk/files";
import { areUnchanged } from "../disk/stamps";
import { hasMemories } from "../host/git/locate";
import type { Ask, Call } from "./call";
import { afterCommand, beforeCommand } from "./commands";
import type { Answer, HookEvent } from "./event";
import { idsOf } from "./record";
import { SessionLog } from "./session-log";
import { hookSetups, setupsChangedBy } from "./setup-changes";
import { answerStop, tell } from "./stop";
import { pathsOf } from "./workspaces";

/** Answers an event in one workspace: from the log if there is nothing new to say, else from the index, else from the store. */
export function respond(event: HookEvent, call: Call, ask: Ask): Answer {
  const { action } = event;
  const { client, root, folder, work } = call;
  const { reader } = client;
  const openLog = () => new SessionLog(folder, event);

  switch (action.kind) {
    case "start": {
      if (action.isFresh) openLog().write({ reset: true });
      const isFirst = !work.start && !event.subagent;
      const record = { saved: isFirst && hasMemories(root) ? ask("savedAtStart", { agent: call.agent }) : 0 };
      if (isFirst) {
        const time = Date.now();
        const { commit = "" } = ask("lastCommit", {});
        work.write({ start: { commit, time, root, setups: hookSetups(root) } });
        bestEffort(() => folder.removeOldSessions());
        // What the working tree has already is not this agent's doing.
        work.report(`before ${root}`, ask("findingsAtStart", { reader }));
      }
      if (action.isSilent) return { record };
      const log = openLog();
      const isAsked = !log.started && !event.subagent && hasMemories(root) && ask("mayPropose", {});
      const { context } = brief(call, ask, log);
      return { context: isAsked ? [context ?? [], ON_CORRECTIONS].flat().join("\n") : context, record };
    }
    case "prompt":
      return brief(call, ask, openLog(), action.paths, action.text);
    case "files":
      return brief(call, ask, openLog(), action.paths);
    case "compaction":
      openLog().write({ reset: true });
      return {};
    case "delegation":
    case "unknown-tool":
      return {};
    case "before-edit": {
      if (action.edits.flatMap(pathsOf).some((path) => folder.isInJournal(path))) return { denial: JOURNAL_DENIAL };
      const isClear = call.guards("edit").isClear(folder, reader, action.edits);
      const {
        violations = [],
        waivers = [],
        unchecked = [],
      } = isClear ? {} : ask("checkEdits", { edits: action.edits, start: work.start });
      if (violations.length > 0) {
        work.noteGuards(root, ask("guardStates", {}));
        return { denial: renderDenial(violations), record: { action: "edit", stopped: idsOf(violations) } };
      }
      if (!client.showsNotices) return {};
      const setups = setupsChangedBy(root, action.edits);
      const forPerson = {
        waivers: work.report(`person ${root}`, waivers),
        unchecked: work.report(`person ${root}`, unchecked),
        setups: work.report(`person ${root}`, setups),
      };
      return { ...tell(client, forPerson), record: { waived: idsOf(forPerson.waivers) } };
    }
    case "before-command":
      return beforeCommand(call, action, ask);
    case "after-command":
      return afterCommand(call, action, action.hasPassed, ask);
    case "stop":
      return answerStop(call, action.isRepeat, ask);
  }
}

function brief(
  { client, root, folder, work, index }: Call,
  ask: Ask,
  log: SessionLog,
  paths: string[] = [],
  prompt?: string,
): Answer {
  const isCurrent = log.stamps !== undefined && areUnchanged(log.stamps);
  const due = paths.filter((path) => !isCurrent || !log.files.get(path));
  if (log.started && isCurrent && due.length === 0 && !prompt) return {};
  const input = {
    reader: client.reader,
    prompt,
    told: [...log.told.keys()],
    isStarting: !log.started,
    files: due.filter((path) => !log.files.has(path)),
    filesAgain: due.filter((path) => log.files.has(path)),
  };
  const fromStore = () => {
    const start = Date.now();
    const { items, sources } = ask("briefAgent", input);
    return {
      items,
      stamps: folder.stampsOfMemories(sources, start),
      guardStates: isCurrent ? [] : ask("guardStates", {}),
    };
  };
  // Only the store can say what has become of the memories that the agent was told.
  const { items, stamps, guardStates } =
    ((isCurrent || log.told.size === 0) && index().brief(folder, input)) || fromStore();
  if (!isCurrent) work.noteGuards(root, guardStates);
  const fresh = log.claim(fittingBrief(items), { started: true, stamps: isCurrent ? undefined : stamps, files: due });
  return fresh.length > 0 ? { context: renderBrief(fresh) } : {};
}
