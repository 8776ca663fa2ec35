import { Option } from "@commander-js/extra-typings";
import { isStale } from "../../core/model/anchors/anchor";
import { renderCheck, renderCheckAsMarkdown } from "../../core/render/terminal/check";
import type { Invocation, Program } from "../invocation";

export function addCheckCommand(program: Program, cli: Invocation): void {
  program
    .command("check")
    .description("find anchors whose code has moved, changed or gone; exits 1 if any changed or went")
    .option("--since <revision>", "look only at what this branch touched, and list the constraints and gotchas on it")
    .option("--fix", "record the anchors that moved")
    .addOption(
      new Option("--format <format>", "markdown is for a pull request, and holds nothing private")
        .choices(["text", "markdown"])
        .default("text"),
    )
    .action(({ format, ...options }) =>
      cli.run(
        "check",
        { ...options, sharedOnly: format === "markdown" },
        format === "markdown" ? renderCheckAsMarkdown : renderCheck,
        {
          found: ({ anchors }) => anchors.some(isStale),
        },
      ),
    );
}
