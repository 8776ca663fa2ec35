import { join, resolve } from "node:path";
import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { inert, inertJson } from "../core/base/text/plain";
import { checkoutProblems } from "../core/features/recovery/doctor";
import type { Input, Result, UseCase } from "../core/features/use-cases";
import { findWorkspaceRoot, realFolder } from "../host/git/locate";
import { Model } from "../host/model/model";
import { openSession, type Session } from "../host/session";
import { isFirstTime } from "../host/user/once";

export type Program = Pick<CommandUnknownOpts, "command" | "commandsGroup">;

export interface Terminal {
  cwd: string;
  out: (text: string) => void;
  error: (text: string) => void;
  /** The next line that the user types. Absent, or undefined, where nobody can answer. */
  readLine?: () => Promise<string | undefined>;
}

/** One run of the CLI: its current folder, the workspace that it opens on first use, and how it prints. */
export class Invocation {
  status = 0;
  private opened?: Session;
  readonly model = new Model({
    script: join(__dirname, "model.js"),
    mayWait: true,
    failed: (message) => this.sayOnce(message),
  });

  constructor(
    readonly terminal: Terminal,
    private readonly globals: () => { C?: string; json?: boolean },
  ) {}

  get json(): boolean {
    return this.globals().json === true;
  }

  get cwd(): string {
    return realFolder(resolve(this.terminal.cwd, this.globals().C ?? "."));
  }

  get root(): string {
    return findWorkspaceRoot(this.cwd, "git-root");
  }

  async session({ quickStart = false } = {}): Promise<Session> {
    return (this.opened ??= await openSession({
      root: this.root,
      source: "cli",
      model: this.model,
      quickStart,
    }));
  }

  /** Runs a use case, and prints its result as JSON or through `render`. What it has `found` makes the status 1. */
  async run<Name extends UseCase>(
    name: Name,
    input: Input<Name>,
    render: (result: Result<Name>) => string,
    { asOf, found }: { asOf?: string; found?: (result: Result<Name>) => boolean } = {},
  ): Promise<void> {
    const result = await this.perform(name, input, asOf);
    this.print(result, () => render(result));
    if (found?.(result)) this.status = 1;
  }

  async perform<Name extends UseCase>(name: Name, input: Input<Name>, asOf?: string): Promise<Result<Name>> {
    const session = await this.session();
    const result = session.perform(name, Object.assign({ from: session.files.relative(this.cwd) }, input), asOf);
    const problems = this.json ? [] : session.store.problems();
    for (const { message } of checkoutProblems(session).problems) this.terminal.error(`${message}\n`);
    if (problems.length > 0) this.terminal.error('The store has files with problems. "holdfast doctor" names them.\n');
    return result;
  }

  /** Where nobody can answer, that is a no. */
  async confirm(question: string): Promise<boolean> {
    this.terminal.error(`${question} [y/N] `);
    return /^y(es)?$/i.test((await this.terminal.readLine?.())?.trim() ?? "");
  }

  /** A line for each fifth of the way. */
  progressOf(work: string): (done: number, total: number) => void {
    let shown = -1;
    return (done, total) => {
      const percent = 20 * Math.floor((5 * done) / total);
      if (percent !== shown && !this.json) this.terminal.error(`${work}: ${percent}%\n`);
      shown = percent;
    };
  }

  /** Prints a message only the first time for this user. */
  sayOnce(message: string): void {
    if (isFirstTime(message)) this.terminal.error(`${inert(message)}\n`);
  }

  /** All that reaches stdout passes through here, so no memory can drive the terminal. */
  print(value: unknown, render: () => string): void {
    this.terminal.out(`${this.json ? inertJson(value, 2) : inert(render())}\n`);
  }

  close(): void {
    this.opened?.close();
    this.model.stop();
  }
}
