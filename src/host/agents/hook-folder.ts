import * as fs from "node:fs";
import { join, sep } from "node:path";
import { oneLine } from "../../core/base/text/plain";
import { DAY } from "../../core/base/time";
import { AGENT_IDS, type AgentId, HOOK_FILES } from "../../core/model/agents";
import type { HookRecordLine } from "../../core/model/hook-record";
import { bestEffort, lstat, namesIn, realPathOf } from "../../disk/files";
import { type Stamps, stampsOf } from "../../disk/stamps";
import { inside, isReachable, Layout, type Place, readPlace } from "../../store/layout";
import { HookRecord } from "../../store/personal/hook-record";
import { findRepository, personalPlace } from "../git/locate";

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_WRONLY } = fs.constants;
const KEEP_MS = 14 * DAY;
const LONGEST_LOG = 100_000;

/** What hooks keep in the personal folder: ids, paths and hashes, and no memory text. All of it may be lost. */
export class HookFolder {
  readonly layout: Layout;
  private readonly place: Place;

  constructor(readonly root: string) {
    const repository = findRepository(root);
    const personal = repository && personalPlace(root, repository);
    this.layout = new Layout({ root, personal, readOnly: false, isLocalTracked: () => false });
    // A new name in the personal folder could be the name of a workspace below this one.
    this.place = inside(this.layout.personal, "tmp", "hooks");
  }

  read(name: string): string {
    return readPlace(inside(this.place, name))?.toString() ?? "";
  }

  /** The values in a file of JSON lines. A line that a crash cut short is left out. */
  readLines<Line>(name: string): Line[] {
    return this.read(name)
      .split("\n")
      .flatMap((line) => (line && bestEffort(() => JSON.parse(line) as Line)) || []);
  }

  namesChangedSince(time: number): string[] {
    return namesIn(this.place.path).filter((name) => Number(this.timeOf(name)) >= time);
  }

  /** Appends from several processes do not mix. */
  append(name: string, text: string): void {
    if (!this.layout.mayKeepPersonalCaches()) return;
    const file = fs.openSync(join(this.layout.make(this.place), name), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW);
    try {
      fs.writeSync(file, text);
      fs.futimesSync(file, new Date(), new Date());
    } finally {
      fs.closeSync(file);
    }
  }

  remove(name: string): void {
    if (isReachable(this.place)) fs.rmSync(join(this.place.path, name), { force: true });
  }

  /** When a file was last appended to. */
  timeOf(name: string): Date | undefined {
    return bestEffort(() => lstat(join(this.place.path, name))?.mtime);
  }

  record(line: HookRecordLine): void {
    bestEffort(() => new HookRecord(this.layout).append(line));
  }

  noteRun(agent: AgentId): void {
    bestEffort(() => this.append(`ran-${agent}`, ""));
  }

  lastRun(agent: AgentId): Date | undefined {
    return this.timeOf(`ran-${agent}`);
  }

  noteUnknownTool(agent: AgentId, name: string): void {
    bestEffort(() => this.append(`tool-${agent}-${name.replace(/[^\w.-]/g, "_").slice(0, 100)}`, ""));
  }

  /** The tools that an agent has lately called, and whose calls the hooks could not understand. */
  unknownTools(agent: AgentId): string[] {
    const start = `tool-${agent}-`;
    const names = this.namesChangedSince(Date.now() - KEEP_MS).filter((name) => name.startsWith(start));
    return names.map((name) => name.slice(start.length)).sort();
  }

  log(message: string): void {
    bestEffort(() => {
      if (this.read("log").length > LONGEST_LOG) this.remove("log");
      this.append("log", `${new Date().toISOString()} ${oneLine(message, 400)}\n`);
    });
  }

  get logPath(): string {
    return join(this.place.path, "log");
  }

  removeOldSessions(): void {
    for (const name of namesIn(this.place.path).filter((each) => each.startsWith("session-")))
      if (Date.now() - Number(this.timeOf(name)) > KEEP_MS) this.remove(name);
  }

  /** Whether a real path is in the shared journal, or in the personal folder with its own. */
  isInJournal(path: string): boolean {
    const { store, personal } = this.layout;
    return [join(store.path, "journal"), realPathOf(personal.path)].some((folder) => path.startsWith(folder + sep));
  }

  /** One of these changes whenever the memories do. `sources` are the rule files, and `candidates` become active by use. */
  stampsOfMemories(sources: string[], time: number, candidates: string[] = []): Stamps {
    const { store, personal, local } = this.layout;
    const folders = [join(store.path, "journal"), join(personal.path, "journal"), join(personal.path, "current-task")];
    const paths = [
      ...folders,
      ...folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))),
      join(local.path, "findings.json"),
      // The target of a link is what is edited.
      ...sources.flatMap((path) => [join(this.root, path), realPathOf(join(this.root, path))]),
      ...candidates.map((id) => join(personal.path, "uses", id)),
    ];
    return stampsOf([...new Set(paths)], time);
  }
}

export function hasHooks(root: string, agent: AgentId): boolean {
  return (
    bestEffort(() => fs.readFileSync(join(root, HOOK_FILES[agent]), "utf8").includes(`holdfast hook ${agent}`)) ?? false
  );
}

export function connectedAgents(root: string): AgentId[] {
  return AGENT_IDS.filter((agent) => hasHooks(root, agent));
}
