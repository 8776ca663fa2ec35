export interface SuiteConfig {
  /** Where vitest listens, on 127.0.0.1. */
  port: number;
  /** Where vitest runs the CLI for a case. */
  cliPort: number;
  /** The editor's home folder, which is not the user's. */
  home: string;
  /** A folder for each case's files. */
  scratch: string;
  /** The sample workspace as a git repository, to copy. */
  sample: string;
  /** The built CLI. Run it with `nodePath`: on the desktop, `process.execPath` is the editor itself. */
  cliPath: string;
  nodePath: string;
}

/** Filled in when the suite is bundled. */
declare const HOLDFAST_SUITE: SuiteConfig;

export const config = HOLDFAST_SUITE;
