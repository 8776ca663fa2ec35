import { distinct } from "../core/base/lists";
import type { WorkStart } from "../core/features/briefing/bases";
import type { GuardState } from "../core/features/guards/changes";
import type { Item } from "../core/model/hook-events";
import { bestEffort } from "../disk/files";
import type { HookFolder } from "../host/agents/hook-folder";
import type { HookEvent, SubagentState } from "./event";
import { sessionName } from "./session-log";

interface Line {
  /** Where and when the session began, and a hash of Holdfast's part of each file that sets up hooks there. */
  start?: WorkStart & { root: string; setups: Record<string, string> };
  /** A workspace that its shell or its tools have been in. */
  visited?: string;
  /** The findings that it began with or that have been told. */
  reported?: string[];
  /** A subagent whose calls the client does not mark. */
  subagent?: { id: string; state: SubagentState };
  /** What the person must learn of its commands, which no file shows later. It waits for the stop. */
  pending?: { root: string; waivers?: Item[]; failures?: Item[] };
}

/** What a session has done in a repository, across its workspaces and worktrees. Lines are appended, as in a `SessionLog`. */
export class WorkLog {
  start?: Line["start"];
  readonly visited = new Set<string>();
  private readonly reported = new Set<string>();
  private readonly pending: NonNullable<Line["pending"]>[] = [];
  private readonly subagents = new Map<string, SubagentState>();
  private readonly name: string;

  constructor(
    private readonly folder: HookFolder,
    session: string,
  ) {
    this.name = `${sessionName(session)}-work`;
    for (const line of folder.readLines<Line>(this.name)) this.take(line);
  }

  write(line: Line): void {
    this.folder.append(this.name, `${JSON.stringify(line)}\n`);
    this.take(line);
  }

  /** It also marks the session as running. */
  visit(roots: string[]): void {
    const fresh = [...new Set(roots)].filter((root) => !this.visited.has(root));
    for (const root of fresh) bestEffort(() => this.write({ visited: root }));
    if (fresh.length === 0) bestEffort(() => this.folder.append(this.name, ""));
  }

  /** Notes the unmarked subagents that begin and end, and says from which of them an event comes. */
  attribute(event: HookEvent): HookEvent {
    const { action } = event;
    const note = (id: string, state: SubagentState) => this.write({ subagent: { id, state } });
    const running = () => [...this.subagents.keys()];
    if (action.kind === "delegation") {
      const unnamed = action.state === "over" ? running().at(-1) : `subagent ${Math.random()}`;
      note(action.id || (unnamed ?? ""), action.state);
    }
    const starting = running().find((id) => this.subagents.get(id) === "starting");
    if (action.kind === "prompt" && starting !== undefined) note(starting, "running");
    // One that was cancelled sends no end. It is over once the main agent stops or gets a prompt.
    else if (action.kind === "prompt" || action.kind === "stop") for (const id of running()) note(id, "over");
    const [subagent, another] = running();
    return event.subagent || !subagent ? event : { ...event, subagent, isAmbiguous: another !== undefined };
  }

  /** The workspaces in which other sessions have been running since this one began. */
  visitedByOthers(): string[] {
    return this.folder
      .namesChangedSince(this.start?.time ?? 0)
      .filter((name) => name.endsWith("-work") && name !== this.name)
      .flatMap((name) => this.folder.readLines<Line>(name).flatMap(({ visited }) => visited ?? []));
  }

  /** The findings that have not been told under a label, which says to whom and of where. */
  untold<Finding extends { key: string }>(label: string, findings: Finding[]): Finding[] {
    return findings.filter(({ key }) => !this.reported.has(`${label} ${key}`));
  }

  /** Like `untold`, and records them as told. */
  report<Finding extends { key: string }>(label: string, findings: Finding[]): Finding[] {
    const fresh = this.untold(label, findings);
    // If this cannot be recorded, they are told again the next time.
    if (fresh.length > 0) bestEffort(() => this.write({ reported: fresh.map(({ key }) => `${label} ${key}`) }));
    return fresh;
  }

  /** Every guard that the session has seen in force in a workspace. They have a file of their own, as only a stop reads them. */
  guardsIn(root: string): GuardState[] {
    const lines = this.folder.readLines<{ root: string; guards: GuardState[] }>(`${this.name}-guards`);
    return lines.flatMap((line) => (line.root === root ? line.guards : []));
  }

  noteGuards(root: string, all: GuardState[]): void {
    const known = new Set(this.guardsIn(root).map((state) => JSON.stringify(state)));
    const guards = all.filter((state) => !known.has(JSON.stringify(state)));
    if (guards.length > 0) this.folder.append(`${this.name}-guards`, `${JSON.stringify({ root, guards })}\n`);
  }

  pendingIn(root: string, part: "waivers" | "failures"): Item[] {
    const items = this.pending.flatMap((line) => (line.root === root ? (line[part] ?? []) : []));
    return distinct(items, ({ key }) => key);
  }

  private take({ start, visited, pending, subagent, reported = [] }: Line): void {
    if (pending) this.pending.push(pending);
    if (subagent?.state === "over") this.subagents.delete(subagent.id);
    else if (subagent) this.subagents.set(subagent.id, subagent.state);
    this.start ??= start;
    if (visited !== undefined) this.visited.add(visited);
    for (const key of reported) this.reported.add(key);
  }
}
