import { STATUSES } from "../../core/memories/vocabulary";
import type { Invocation, Program } from "../invocation";
import { asOfOption, collect, collectPair, PRIORITY_NAMES, toNumber, TYPES } from "../options";
import { renderExplanation, renderMemory } from "../render";

export function addReadCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Read:");

  program
    .command("for")
    .description("show the memories that apply to a file, and why")
    .argument("<path>", "the file, which need not exist yet")
    .option("--stage <stage>", "turn on the modules of a workflow stage")
    .option("--module <name>", "turn on a module (repeatable)", collect)
    .addOption(asOfOption())
    .action((file, { stage, module, asOf }) =>
      cli.run(
        "memoriesFor",
        { file, stage, modules: module },
        ({ memories }) =>
          memories.map((memory) => renderMemory(memory, memory.reasons.join("; "))).join("\n\n") ||
          `Nothing applies to ${file}.`,
        { asOf },
      ),
    );

  program
    .command("list")
    .description("list memories, newest first")
    .option("--type <type>", TYPES)
    .option("--status <status>", STATUSES.join(", "))
    .option("--priority <priority>", PRIORITY_NAMES)
    .option("--tag <tag>", "with this tag (repeatable)", collect)
    .option("--namespace <namespace>", "in this namespace")
    .option("--where <key=value>", "with this metadata (repeatable)", collectPair)
    .option("--include-superseded", "include superseded and deprecated memories")
    .addOption(asOfOption())
    .option("--limit <count>", "memories to a page", toNumber, 50)
    .option("--cursor <cursor>", "continue from an earlier page")
    .action(({ tag, asOf, ...options }) =>
      cli.run(
        "listMemories",
        { ...options, tags: tag, follow: !cli.json },
        ({ memories, nextCursor }) =>
          [
            ...memories.map((memory) => renderMemory(memory)),
            ...(nextCursor ? [`More: --cursor ${nextCursor}`] : []),
          ].join("\n\n") || "No memories found.",
        { asOf },
      ),
    );

  program
    .command("why")
    .description("show who wrote a memory, what changed since, and what superseded what")
    .argument("<id>")
    .addOption(asOfOption())
    .action((id, { asOf }) => cli.run("explainMemory", { id }, renderExplanation, { asOf }));
}
