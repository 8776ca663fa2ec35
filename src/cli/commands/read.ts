import type { Command } from "@commander-js/extra-typings";
import { DEFAULT_BUDGET } from "../../core/features/packs/pack";
import { STATUSES } from "../../core/model/memories/vocabulary";
import { explainPack, summarizePack } from "../../core/render/pack";
import { renderExplanation } from "../../core/render/terminal/explanation";
import { placeOf, renderMemory } from "../../core/render/terminal/memory";
import type { Invocation, Program } from "../invocation";
import { asOfOption, collect, collectPair, PRIORITY_NAMES, toNumber, TYPES } from "../options";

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

  withFilters(program.command("search").argument("<query...>", "words, identifiers or a whole sentence"))
    .description("find memories, best first")
    .option("--limit <count>", "the most to show", toNumber, 10)
    .hook("postAction", () => {
      if (!cli.json && !cli.model.refresh())
        cli.sayOnce('This went by words alone. "holdfast model install" adds search by meaning.');
    })
    .action((words, { tag, asOf, ...options }) =>
      cli.run(
        "searchMemories",
        { ...options, tags: tag, includeProposals: true, query: words.join(" ") },
        ({ memories }) =>
          memories
            .map((memory) => renderMemory(memory, [placeOf(memory), ...memory.reasons].join("; ")))
            .join("\n\n") || "No memories found.",
        { asOf },
      ),
    );

  program
    .command("context")
    .description("fit the memories for some files and a question into a token budget, as Markdown")
    .argument("[question...]")
    .option("--file <path>", "a file that is being worked on (repeatable)", collect)
    .option("--stage <stage>", "turn on the modules of a workflow stage")
    .option("--module <name>", "turn on a module (repeatable)", collect)
    .option("--task <id>", "start with this task's context, and add its files and stage")
    .option("--budget <tokens>", "the most o200k tokens", toNumber, DEFAULT_BUDGET)
    .option("--agent <name>", "add what is for this agent alone, and leave out what it reads in its own rule files")
    .option("--explain", "also say, on stderr, why each memory is in or out")
    .addOption(asOfOption())
    .action(async (words, { file, module, asOf, explain, agent, ...options }) => {
      const { memories, ...pack } = await cli.perform(
        "assemblePack",
        { ...options, files: file, modules: module, reader: agent, question: words.join(" ") },
        asOf,
      );
      if (cli.json || pack.markdown) cli.print(pack, () => pack.markdown.trimEnd());
      const lines = explain
        ? explainPack({ ...pack, memories }, options.budget)
        : [summarizePack({ ...pack, memories }, options.budget)];
      if (!cli.json) cli.terminal.error(`${lines.join("\n")}\n`);
    });

  withFilters(program.command("list"))
    .description("list memories, newest first")
    .option("--limit <count>", "memories to a page", toNumber, 50)
    .option("--cursor <cursor>", "continue from an earlier page")
    .action(({ tag, asOf, ...options }) =>
      cli.run(
        "listMemories",
        { ...options, tags: tag, includeProposals: true, follow: !cli.json },
        ({ memories, nextCursor }) =>
          [
            ...memories.map((memory) => renderMemory(memory)),
            ...(nextCursor ? [`More: --cursor ${nextCursor}`] : []),
          ].join("\n\n") || "No memories found.",
        { asOf },
      ),
    );

  program
    .command("profile")
    .description("show your private profile and preferences")
    .action(() =>
      cli.run(
        "getProfile",
        {},
        ({ markdown }) =>
          markdown.trimEnd() ||
          "Your profile is empty. Add to it: holdfast add 'language: German' --type style_rule --namespace user/preferences",
      ),
    );

  program
    .command("why")
    .description("show who wrote a memory, what changed since, and what superseded what")
    .argument("<id>")
    .addOption(asOfOption())
    .action((id, { asOf }) => cli.run("explainMemory", { id }, renderExplanation, { asOf }));
}

function withFilters<Args extends unknown[]>(command: Command<Args>) {
  return command
    .option("--type <type>", TYPES)
    .option("--status <status>", STATUSES.join(", "))
    .option("--priority <priority>", PRIORITY_NAMES)
    .option("--tag <tag>", "with this tag (repeatable)", collect)
    .option("--namespace <namespace>", "in this namespace")
    .option("--min-confidence <number>", "with at least this confidence", toNumber)
    .option("--where <key=value>", "with this metadata (repeatable)", collectPair)
    .option("--include-superseded", "include superseded and deprecated memories")
    .addOption(asOfOption());
}
