import { createHash } from "node:crypto";
import type { Input, Result, UseCase } from "../core/features/use-cases";
import type { Item, ProposedEdit } from "../core/model/hook-events";
import { fittingBrief, renderBrief, renderDenial, renderNotice, renderSendBack } from "../core/render/hooks";
import { bestEffort, lstat } from "../disk/files";
import { isSettled, signatureOf } from "../disk/stamps";
import type { HookFolder } from "../host/agents/hook-folder";
import type { Answer, Client, HookEvent } from "./event";
import { SessionLog } from "./session-log";

/** Runs a use case. The first call loads the store, which takes most of a hook's time. */
export type Ask = <Name extends UseCase>(name: Name, input: Input<Name>) => Result<Name>;

/** Answers an event in one workspace. It asks nothing while the log shows that there is nothing new to say. */
export function respond(event: HookEvent, client: Client, folder: HookFolder, ask: Ask): Answer {
  const { action } = event;
  const { reader } = client;
  const log = new SessionLog(folder, event);
  const stamp = stampOf(folder.placesOfMemories(log.store?.sources ?? []));
  const isCurrent = (known?: { stamp?: string }) => stamp !== undefined && known?.stamp === stamp;

  const brief = ({ prompt, paths = [] }: { prompt?: string; paths?: string[] }): Answer => {
    const due = paths.filter((path) => !isCurrent(log.files.get(path)));
    if (log.started && isCurrent(log.store) && due.length === 0 && !prompt) return {};
    const start = Date.now();
    const { items, guarded, sources } = ask("briefAgent", {
      ...{ reader, prompt, told: [...log.told.keys()], isStarting: !log.started },
      files: due.filter((path) => !log.files.has(path)),
      filesAgain: due.filter((path) => log.files.has(path)),
    });
    const fresh = log.claim(fittingBrief(items), {
      started: true,
      store: { stamp: stampOf(folder.placesOfMemories(sources), start), sources, hasGuards: guarded !== undefined },
      files: Object.fromEntries(due.map((path) => [path, guarded?.includes(path) ?? false])),
    });
    return fresh.length > 0 ? { context: renderBrief(fresh) } : {};
  };

  switch (action.kind) {
    case "start": {
      if (action.isFresh) log.write({ reset: true });
      if (!log.start && !event.subagent) {
        bestEffort(() => folder.removeOldSessions());
        // What the working tree has already is not this agent's doing.
        const { base: commit = "", ...found } = ask("reviewWork", { reader });
        const reported = Object.values(found).flatMap((items) => items.map(({ key }) => key));
        log.write({ start: { commit, time: Date.now() }, reported });
      }
      return brief({});
    }
    case "prompt":
      return brief({ prompt: action.text });
    case "files":
      return brief({ paths: action.paths });
    case "compaction":
      log.write({ reset: true });
      return {};
    case "delegation":
      log.write({ delegate: action.isOver ? "" : `subagent ${Date.now()}` });
      return {};
    case "before-edit": {
      const isUnguarded = (edit: ProposedEdit) =>
        isCurrent(log.files.get(edit.path)) &&
        !log.files.get(edit.path)?.isGuarded &&
        !("movedTo" in edit && edit.movedTo);
      if ((isCurrent(log.store) && !log.store?.hasGuards) || action.edits.every(isUnguarded)) return {};
      const { violations, waivers } = ask("checkEdits", { edits: action.edits, start: log.start });
      if (violations.length > 0) return { denial: renderDenial(violations) };
      return client.showsNotices ? noticeOf(log.report(waivers)) : {};
    }
    case "stop": {
      if (action.isRepeat && !client.showsNotices) return {};
      const review = ask("reviewWork", { reader, start: log.start });
      const [waivers, unchecked] = [log.report(review.waivers), log.report(review.unchecked)];
      if (action.isRepeat) return noticeOf(waivers, unchecked);
      const [violations, outdated] = [log.report(review.violations), log.report(review.outdated)];
      const sendBack = renderSendBack({ violations, outdated, ...(!client.showsNotices && { waivers, unchecked }) });
      return { ...noticeOf(waivers, unchecked), ...(sendBack && { sendBack }) };
    }
  }
}

function noticeOf(waivers: Item[], unchecked: Item[] = []): Answer {
  const notice = renderNotice(waivers, unchecked);
  return notice ? { notice } : {};
}

/** Differs when any of some files does. Undefined if one changed after a time, or too shortly before it to tell. */
function stampOf(paths: string[], time = Date.now()): string | undefined {
  const all = paths.map((path) => lstat(path));
  if (!all.every((stats) => isSettled(stats, time))) return undefined;
  return createHash("sha256").update(all.map(signatureOf).join()).digest("hex").slice(0, 16);
}
