import type { Command } from "@commander-js/extra-typings";
import type { Module } from "../../core/features/modules/modules";
import type { Invocation, Program } from "../invocation";
import { allowSecretOption, collect, toNumber, TYPES } from "../options";
import { renderModule } from "../render";

export function addModuleCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Organise:");
  const group = program.command("module").description("group memories for an area of the code or a stage of work");
  const show = ({ module }: { module: Module }) => renderModule(module);

  withSelectors(group.command("add").argument("<name>"))
    .description("create a module")
    .action((name, options) => cli.run("addModule", { ...fieldsOf(options), name }, show));

  withSelectors(group.command("update").argument("<name>"))
    .description("change a module; a selector that is given replaces the old one, and '' clears it")
    .option("--name <name>", "a new name")
    .action((module, options) => cli.run("updateModule", { ...fieldsOf(options), module }, show));

  group
    .command("pin")
    .description("pin a memory to a module, or move it there")
    .argument("<name>")
    .argument("<id>")
    .option("--position <place>", "its place among the pins, from 1; last by default", toNumber)
    .action((module, id, { position }) => cli.run("pinMemory", { module, id, position }, show));

  group
    .command("unpin")
    .description("take a memory out of a module")
    .argument("<name>")
    .argument("<id>")
    .action((module, id) => cli.run("unpinMemory", { module, id }, show));

  group
    .command("list")
    .description("list the modules, by priority")
    .action(() =>
      cli.run("listModules", {}, ({ modules }) => modules.map(renderModule).join("\n\n") || "No modules yet."),
    );

  group
    .command("delete")
    .description("delete a module; its memories stay")
    .argument("<name>")
    .action((module) => cli.run("deleteModule", { module }, (result) => `Deleted module ${result.module.name}`));
}

function withSelectors<Args extends unknown[]>(command: Command<Args>) {
  return command
    .option("--file-pattern <glob>", "turn it on for these files (repeatable)", collect)
    .option("--stage <stage>", "turn it on in this workflow stage (repeatable)", collect)
    .option("--type <type>", `select only these types: ${TYPES} (repeatable)`, collect)
    .option("--min-confidence <number>", "select only memories with at least this confidence", toNumber)
    .option("--priority <number>", "lower comes first; a new module has 5", toNumber)
    .option("--description <text>", "what it is for")
    .addOption(allowSecretOption());
}

function fieldsOf<Options extends { filePattern?: string[]; stage?: string[]; type?: string[] }>(options: Options) {
  const { filePattern, stage, type, ...rest } = options;
  return {
    ...rest,
    filePatterns: filePattern?.filter(Boolean),
    workflowStages: stage?.filter(Boolean),
    memoryTypes: type?.filter(Boolean),
  };
}
