import { inert } from "../../core/base/text/plain";
import type { SlimPlan } from "../../core/features/slim/plan";
import { renderChanges } from "../../core/render/changes";
import { describeEffect, renderSlimPlan } from "../../core/render/slim";
import type { Invocation, Program } from "../invocation";
import { collect } from "../options";

const CHANGING = 'To change a choice: --keep <number>, or --move "<number>=<folder>,<glob>".';

export function addSlimCommand(program: Program, cli: Invocation): void {
  program
    .command("slim")
    .description("move the sections of a rule file that are about one part of the code out of what agents always load")
    .argument("[file]", "by default, the largest that is always loaded")
    .option("--keep <section>", "leave a section where it is, by its number or title (repeatable)", collect)
    .option("--move <section[=scope]>", "move a section, for these folders, files or globs (repeatable)", collect)
    .option("--undo", "put the moved sections back")
    .option("--dry-run", "show the plan and the diff, and write nothing")
    .option("--yes", "write the changes without asking")
    .action(async (file, { keep = [], move = [], undo, dryRun, yes }) => {
      const choices = [
        ...keep.map((section) => ({ section, moves: false })),
        ...move
          .map((text) => text.split(/=(.*)/))
          .map(([section = "", scope]) => ({ section, moves: true, scope: scope ? [scope] : [] })),
      ];
      const request = { file, undo, choices };
      const print = ({ changes, version, ...plan }: SlimPlan, isWritten: boolean, text: string) =>
        cli.print({ files: isWritten ? changes.map(({ path }) => path) : [], ...plan }, () => text);
      const shown = yes && !dryRun ? undefined : await cli.perform("planSlim", request);
      if (shown && (dryRun || shown.changes.length === 0))
        return print(
          shown,
          false,
          [renderChanges(shown.changes), renderSlimPlan(shown), ...(undo ? [] : [CHANGING])].join("\n").trimStart(),
        );
      if (shown) {
        (cli.json ? cli.terminal.error : cli.terminal.out)(
          `${inert(renderSlimPlan(shown))}\n${undo ? "" : `${CHANGING}\n`}`,
        );
        if (!(await cli.confirm("Write these changes?")))
          return print(shown, false, "\nNothing was changed. --yes writes them without asking.");
      }
      const plan = await cli.perform("slim", { ...request, version: shown?.version });
      const next =
        undo || plan.changes.length === 0
          ? ""
          : "\nReview the diff, and commit it with .holdfast/. --undo puts the sections back.";
      print(plan, true, (shown ? describeEffect(plan) : renderSlimPlan({ ...plan, isImported: true })) + next);
    });
}
