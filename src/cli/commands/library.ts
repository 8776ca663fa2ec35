import { HoldfastError } from "../../core/base/errors";
import { oneLine } from "../../core/base/text/plain";
import { LIBRARIES, type Library } from "../../core/read/memories/library";
import { indent, placeOf, renderMemory } from "../../core/render/terminal/memory";
import type { Invocation, Program } from "../invocation";
import { detailsOf, withDetails } from "../options";
import { renderAdded } from "../render";

/** `pattern` and `practice`. Each is a memory, which the other commands change. */
export function addLibraryCommands(program: Program, cli: Invocation): void {
  for (const [name, namespace] of [
    ["pattern", "patterns"],
    ["practice", "practices"],
  ] as const satisfies [string, Library][]) {
    const group = program.command(name).description(`add and browse ${LIBRARIES[namespace].toLowerCase()}`);
    withDetails(group.command("add").argument("<title>").argument("<content>"))
      .description("record one, for the whole workspace or with --project for one project")
      .option("--category <category>", "what it is browsed under")
      .action((title, content, { category, ...options }) => {
        if ((options.title ?? options.namespace) !== undefined)
          throw new HoldfastError("invalid", `The title is the first argument, and the namespace is ${namespace}.`);
        const details = detailsOf(options);
        const metadata = { ...details.metadata, ...(category && { category }) };
        const input = { ...details, type: options.type ?? "style_rule", namespace, title, content, metadata };
        return cli.run("addMemory", input, (added) => renderAdded(added, options.dryRun));
      });
    group
      .command("list")
      .description("list them by category")
      .option("--category <category>", "only this category")
      .option("--project <project>", "only those that hold in this project")
      .action((options) =>
        cli.run("listLibrary", { ...options, namespace }, ({ memories }) => {
          const blocks = memories.map((memory, place) => {
            const heading =
              memory.category.toLowerCase() === memories[place - 1]?.category.toLowerCase()
                ? ""
                : `${oneLine(memory.category)}\n`;
            return (
              heading + indent(renderMemory(memory, memory.projectName ? `for ${memory.projectName}` : placeOf(memory)))
            );
          });
          return blocks.join("\n\n") || "None yet.";
        }),
      );
  }
}
