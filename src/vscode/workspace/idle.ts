import * as vscode from "vscode";
import type { Roots } from "./roots";

/** The store thread answers nothing else during a step of idle work, so a step is short. */
export const STEP_MS = 15;

const QUIET_MS = 3000;
/** After a slow run the next one waits this many times as long, so that idle work never takes much of the machine. */
const BACKOFF_FACTOR = 5;
/** A run up to this long does not count as slow, as it may only have waited for the store thread. */
const SLOW_MS = 1000;
const LONGEST_BACKOFF_MS = 60_000;

/** Long work asks `isIdle` between its steps, and if it stops for that reason it is run again later. It must not reject. */
type Work = (isIdle: () => boolean) => Promise<void>;

interface Job {
  work: Work;
  isDue: boolean;
  isRunning: boolean;
  notBefore: number;
  timer?: NodeJS.Timeout;
}

/** Runs jobs once the stores or the files have changed and the user has then been quiet for a moment. */
export class IdleJobs implements vscode.Disposable {
  private readonly jobs: Job[] = [];
  private readonly listeners: vscode.Disposable[];
  private usesTimers = true;

  constructor(roots: Roots) {
    const postponeAll = () => this.jobs.forEach((job) => this.postpone(job));
    this.listeners = [
      roots.onDidChange(() => {
        for (const job of this.jobs) job.isDue = true;
        postponeAll();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && postponeAll()),
      vscode.window.onDidChangeActiveTextEditor(postponeAll),
    ];
  }

  add(work: Work): void {
    const job = { work, isDue: true, isRunning: false, notBefore: 0 };
    this.jobs.push(job);
    this.postpone(job);
  }

  /** After this, jobs start only through `runDue`, so that a test decides when the user has been quiet. */
  stopTimers(): void {
    this.usesTimers = false;
    for (const { timer } of this.jobs) clearTimeout(timer);
  }

  /** Runs the jobs that are due, until none is. */
  async runDue(): Promise<void> {
    const due = () => this.jobs.filter(({ isDue, isRunning }) => isDue && !isRunning);
    while (due().length > 0) await Promise.all(due().map((job) => this.run(job)));
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
    this.stopTimers();
    // A running job stops at its next step.
    for (const job of this.jobs) job.isDue = true;
  }

  private postpone(job: Job): void {
    clearTimeout(job.timer);
    job.isDue ||= job.isRunning;
    if (job.isDue && this.usesTimers)
      job.timer = setTimeout(() => void this.run(job), Math.max(QUIET_MS, job.notBefore - Date.now()));
  }

  private async run(job: Job): Promise<void> {
    if (job.isRunning) return this.postpone(job);
    const start = Date.now();
    [job.isDue, job.isRunning] = [false, true];
    await job.work(() => !job.isDue);
    job.isRunning = false;
    job.notBefore = Date.now() + Math.min(LONGEST_BACKOFF_MS, BACKOFF_FACTOR * (Date.now() - start - SLOW_MS));
  }
}
