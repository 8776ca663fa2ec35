import type { Item } from "../core/model/hook-events";
import type { Stamps } from "../disk/stamps";
import type { HookFolder } from "../host/agents/hook-folder";
import type { HookEvent } from "./event";

/** One line of the log. Hooks for parallel tool calls run at once, so they append, and none rewrites. */
interface Line {
  /** Absent for the main agent. */
  agent?: string;
  /** It has forgotten all that it was told. */
  reset?: true;
  started?: true;
  told?: string[];
  /** Tells this process's line from another's. */
  writer?: string;
  /** The store as it was when the agent last heard of its changes, and the files that it has met since. */
  stamps?: Stamps;
  files?: string[];
}

/** What one agent of one session has been told. */
export class SessionLog {
  started = false;
  /** For each key, the process that sent it first. */
  readonly told = new Map<string, string | undefined>();
  /** For each file that it has met, whether the store was then as `stamps` has it. */
  readonly files = new Map<string, boolean>();
  stamps?: Stamps;
  private readonly name: string;
  private readonly writer = `${process.pid} ${Math.random()}`;
  private readonly agent?: string;

  constructor(
    private readonly folder: HookFolder,
    { session, subagent, isAmbiguous = false }: Pick<HookEvent, "session" | "subagent" | "isAmbiguous">,
  ) {
    this.name = sessionName(session);
    // What one of several was told may be news to this one, so it starts with nothing but its start.
    this.agent = isAmbiguous ? this.writer : subagent;
    this.started = isAmbiguous;
    for (const line of this.lines()) this.take(line);
  }

  write(line: Line): void {
    const whole = { ...line, agent: this.agent, writer: this.writer };
    this.folder.append(this.name, `${JSON.stringify(whole)}\n`);
    this.take(whole);
  }

  /** Records some items as told, and returns those that no other hook got to first. */
  claim(items: Item[], more: Line): Item[] {
    this.write({ ...more, told: items.map(({ key }) => key) });
    if (items.length === 0) return items;
    this.told.clear();
    for (const line of this.lines()) this.take(line);
    return items.filter(({ key }) => (this.told.get(key) ?? this.writer) === this.writer);
  }

  private lines(): Line[] {
    return this.folder.readLines(this.name);
  }

  private take({ agent, reset, started, told = [], writer, stamps, files = [] }: Line): void {
    if (agent !== this.agent) return;
    if (reset) for (const each of [this.told, this.files]) each.clear();
    this.started = !reset && (this.started || started === true);
    for (const key of told.filter((each) => !this.told.has(each))) {
      // A memory that goes back to an earlier wording is told again.
      for (const old of this.told.keys()) if (old.slice(0, 32) === key.slice(0, 32)) this.told.delete(old);
      this.told.set(key, writer);
    }
    if (stamps && JSON.stringify(stamps) !== JSON.stringify(this.stamps))
      for (const path of this.files.keys()) this.files.set(path, false);
    this.stamps = stamps ?? this.stamps;
    for (const path of files) this.files.set(path, true);
  }
}

export function sessionName(session: string): string {
  return `session-${Buffer.from(session).toString("hex").slice(-160)}`;
}
