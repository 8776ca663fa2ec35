import { Command, CommanderError } from "@commander-js/extra-typings";
import { version } from "../../package.json";
import { HoldfastError, messageOf } from "../core/base/errors";
import { oneLine } from "../core/base/text/plain";
import { addAgentCommands } from "./commands/agents";
import { addCheckCommand } from "./commands/check";
import { addEvidenceCommands } from "./commands/evidence";
import { addLibraryCommands } from "./commands/library";
import { addModelCommands } from "./commands/model";
import { addModuleCommands } from "./commands/modules";
import { addReadCommands } from "./commands/read";
import { addRecoveryCommands } from "./commands/recovery";
import { addReviewCommands } from "./commands/review";
import { addTransferCommands } from "./commands/transfer";
import { addUpkeepCommands } from "./commands/upkeep";
import { addWorkCommands } from "./commands/work";
import { addWriteCommands } from "./commands/write";
import { Invocation, type Terminal } from "./invocation";

const EXAMPLES = `
Examples:
  holdfast add 'Retries must reuse the idempotency key.' --type constraint --anchor 'src/api/**'
  holdfast for src/api/orders.ts
  holdfast why 3f9a

An id may be any unique prefix. Exit status: 0 done, 1 a problem was found, 2 bad input or failure.`;

/** From arguments to an exit status. */
export async function runCli(args: string[], terminal: Terminal): Promise<number> {
  const program = new Command("holdfast")
    .description("Project memory anchored to code: decisions, constraints and gotchas, shown where they apply.")
    .version(version)
    .option("-C <dir>", "run as if started in this folder")
    .option("--json", "print one JSON value and nothing else")
    .addHelpText("after", EXAMPLES)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.error, outputError: () => undefined })
    .exitOverride();
  const invocation = new Invocation(terminal, () => program.opts());
  for (const add of [
    addWriteCommands,
    addReadCommands,
    addModuleCommands,
    addLibraryCommands,
    addWorkCommands,
    addTransferCommands,
    addReviewCommands,
    addUpkeepCommands,
    addRecoveryCommands,
    addCheckCommand,
    addAgentCommands,
    addModelCommands,
    addEvidenceCommands,
  ]) {
    add(program, invocation);
  }

  let mayAllowSecret = false;
  program.hook("preAction", (_, { options }) => {
    mayAllowSecret = options.some(({ long }) => long === "--allow-secret");
  });

  try {
    await program.parseAsync(args, { from: "user" });
    return invocation.status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    if (error instanceof CommanderError && error.code === "commander.help") return 2;
    terminal.error(
      `holdfast: ${oneLine(messageOf(error).replace(/^error: /, ""), 600)}${hintFor(error, args, mayAllowSecret)}\n`,
    );
    return 2;
  } finally {
    invocation.close();
  }
}

function hintFor(error: unknown, args: string[], mayAllowSecret: boolean): string {
  if (error instanceof HoldfastError && error.code === "credential")
    return mayAllowSecret ? " Keep it private, or pass --allow-secret." : "";
  const isText =
    error instanceof CommanderError &&
    error.code === "commander.unknownOption" &&
    (/'-[^']* /.test(error.message) || args.includes("search"));
  return isText ? '. Text that starts with "-" goes last, after "--".' : "";
}
