import { statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { resolve } from "node:path";
import { filesNamedBy } from "../core/analysis/commands/files";
import { parseCommand } from "../core/analysis/commands/parse";
import type { Step } from "../core/analysis/commands/step";
import { bestEffort } from "../disk/files";
import { findRepository } from "../host/git/locate";
import { type Action, asPayload, parsed, type Payload, textIn } from "./event";

const LONGEST_PROMPT = 100_000;
const MAX_FILES = 10;
const MAX_PLACES = 20;
/** How the clients that answer in text say that a command failed, or is still running. */
const NOT_PASSED =
  /^(?:Exit code:? |Process exited with code |Command (?:failed with exit|exited with) code )-?[1-9]|^Signal: (?!\(none)|^Process running with session|^The user chose to skip|^Note: (?:This terminal execution was moved|The command is running|Command timed out)|^Command (?:was (?:automatically )?cancelled|moved to background)|<[^<>\n]*(?:with exit code -?[1-9]\d*|still running[^<>\n]*|started in [^<>\n]*background[^<>\n]*)>\s*$/im;

/** An action for each command of a shell tool's call, and the files that they read or change. */
export function actionsOfCommands(
  shell: "bash" | "powershell" | "shell",
  fields: Payload,
  cwd: string,
  result?: () => unknown,
): { actions: Action[]; paths: string[] } {
  const isPowerShell = shell === "powershell" || (shell === "shell" && process.platform === "win32");
  const start = resolve(cwd, textIn(fields, "dir_path", "working_directory", "workdir") ?? "");
  const folders = { cwd: start, home: homedir(), temporary: tmpdir() };
  // With an `id`, it is sent to a terminal that is open, and not waited for.
  const isInBackground =
    [fields.run_in_background, fields.is_background, fields.isBackground].includes(true) ||
    fields.mode === "async" ||
    "id" in fields;
  // One client reports the folder that the command ended in, from which a `cd ..` would lead too far.
  const isTooFar = ({ folder }: Step) => folder !== start && start.startsWith(folder) && !findRepository(folder);
  const named: string[] = [];

  const actions = commandsIn(fields).map((command, place): Action => {
    const line = parseCommand(command, isPowerShell ? "powershell" : "posix", folders);
    const steps = line.steps.map((step) => (result && isTooFar(step) ? { ...step, folder: start } : step));
    for (const step of steps)
      for (const word of filesNamedBy(step)) named.push(resolve(step.folder, word), resolve(start, word));
    if (!result) return { kind: "before-command", ...line };
    const hasPassed = () => {
      const outcome = parsed(result());
      return !isInBackground && !hasFailed("commands" in fields && Array.isArray(outcome) ? outcome[place] : outcome);
    };
    return { kind: "after-command", steps, comments: line.comments, places: placesOf(steps), hasPassed };
  });
  return { actions, paths: existingFiles(named) };
}

/** Cline runs a list of commands at once, each of which is a line, or a program with its arguments. */
function commandsIn(fields: Payload): string[] {
  const listed = fields.commands ?? fields.input;
  return [listed === undefined ? fields : parsed(listed)].flat().flatMap((each) => {
    if (typeof each === "string") return each;
    const command = textIn(asPayload(each), "command", "cmd");
    const args = [parsed(asPayload(each).args) ?? []].flat().filter((word) => typeof word === "string");
    return command === undefined
      ? []
      : [command, ...args.map((word) => `'${word.replaceAll("'", `'\\''`)}'`)].join(" ");
  });
}

function hasFailed(result: unknown): boolean {
  const fields = asPayload(result);
  const text = typeof result === "string" ? result : (textIn(fields, "llmContent", "textResultForLlm") ?? "");
  return (
    [fields.exit_code, fields.exitCode].some((code) => typeof code === "number" && code !== 0) ||
    [fields.interrupted, fields.is_error, fields.error, fields.backgroundTaskId, fields.shell_id].some(Boolean) ||
    (fields.resultType ?? "success") !== "success" ||
    fields.success === false ||
    NOT_PASSED.test(text)
  );
}

/** The folders and paths of a command that may lead into another worktree. */
function placesOf(steps: Step[]): string[] {
  const places = steps.flatMap(({ folder, args, outputs }) => [
    folder,
    ...[...args, ...outputs].filter((word) => /^[\w.:-]*[/\\]\S*$/.test(word)).map((word) => resolve(folder, word)),
  ]);
  return [...new Set(places)].slice(0, MAX_PLACES);
}

/** The existing files that a prompt attaches, as `@src/a.ts`, `@src/a.ts#L4` or `@"my file.ts"`. */
export function filesOfPrompt(prompt: string, cwd: string): string[] {
  const names = prompt.slice(0, LONGEST_PROMPT).match(/(?<=(?:^|[\s(])@)(?:"[^"\n]+"|(?:\\ |\S)+)/g) ?? [];
  const forms = (name: string) => [
    name,
    name.replace(/^"|"$|(?:[#:]L?\d+(?:-L?\d+)?)?[.,;:!?)]{0,3}$/g, "").replaceAll("\\ ", " "),
  ];
  return existingFiles(names.flatMap(forms).map((name) => resolve(cwd, name)));
}

export function existingFiles(paths: string[], most = MAX_FILES): string[] {
  const isFile = (path: string) => bestEffort(() => statSync(path, { throwIfNoEntry: false })?.isFile());
  return [...new Set(paths)].filter(isFile).slice(0, most);
}
