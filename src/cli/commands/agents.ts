import { Argument } from "@commander-js/extra-typings";
import { inert, oneLine } from "../../core/base/text/plain";
import { describeThread, renderThread } from "../../core/features/threads/render";
import { AGENT_IDS } from "../../core/model/agents";
import { shortId } from "../../core/model/memories/vocabulary";
import { AGENT_WRITES } from "../../core/ports/workspace";
import { renderReport } from "../../core/render/terminal/report";
import { BUNDLES } from "../../host/bundles";
import { configPath, readConfig, writeConfig } from "../../host/user/config";
import type { Invocation, Program } from "../invocation";
import { thresholdOption } from "../options";

export function addAgentCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Agents:");

  program
    .command("connect")
    .description("set up an agent's MCP server and hooks, so that it is told the memories and checked")
    .addArgument(new Argument("<agent>").choices(AGENT_IDS))
    .option("--yes", "write the changes without asking")
    .option("--remove", "undo it")
    .action(async (agent, { yes, remove }) => {
      const { applyConnection, planConnection } = await import("../../host/agents/connect");
      const connection = planConnection({ agent, remove, root: cli.root });
      const { terminal } = cli;
      const mustAsk = !yes && connection.diff !== "";
      if (mustAsk || !cli.json)
        (cli.json ? terminal.error : terminal.out)(inert(connection.diff && `${connection.diff}\n`));
      if (mustAsk && !(await cli.confirm("Write these changes?")))
        return cli.print({ files: [] }, () => "\nNothing was changed. --yes writes them without asking.");
      const message = applyConnection(connection, BUNDLES);
      cli.print({ files: connection.edits.map(({ name }) => name), message }, () => message);
    });

  program
    .command("report")
    .description("show what guards have stopped for you, and the tokens that hooks have sent")
    .addArgument(new Argument("[period]").choices(["week", "month"] as const).default("week"))
    .action((period) => cli.run("report", { period }, renderReport));

  // `start.ts` runs this command without loading the others. It stands here for the help.
  program
    .command("hook")
    .description("answer an agent's hook, whose payload is on standard input; it always exits 0")
    .argument("<agent>")
    .argument("[event]", "for an agent whose payloads do not name it");

  program
    .command("mcp")
    .description("serve the agent tools over MCP, on standard input and output")
    .option("--agent <name>", "the name on its proposals, in place of the client's own")
    .addOption(thresholdOption())
    .action(async (options) => {
      const [{ serve }, session] = await Promise.all([import("../mcp"), cli.session({ quickStart: true })]);
      await serve(session, options);
    });

  const thread = program.command("thread").description("list, read and delete the checkpoints of agents' work");
  thread
    .command("list", { isDefault: true })
    .description("list threads, newest first")
    .action(() =>
      cli.run(
        "listThreads",
        {},
        ({ threads }) =>
          threads
            .map((each) => `${shortId(each.id)}  ${oneLine(each.goal, 100)}\n  ${describeThread(each)}`)
            .join("\n") || "No threads.",
      ),
    );
  thread
    .command("show")
    .description("show all of a thread's checkpoints")
    .argument("<id>")
    .action((id) => cli.run("getThread", { id }, (found) => renderThread(found.thread).trimEnd()));
  thread
    .command("delete")
    .description("delete threads for good")
    .argument("<id...>")
    .action(async (ids) => {
      const { deleted } = await cli.perform("deleteThreads", { ids });
      cli.print({ deleted }, () => deleted.map((id) => `Deleted ${shortId(id)}`).join("\n"));
    });

  program
    .command("config")
    .description("show or set your own settings, which hold in every workspace")
    .addArgument(new Argument("[name]").choices(["agentWrites"]))
    .argument("[value]", `for agentWrites: ${AGENT_WRITES.join(", ")}`)
    .action((name, value) => {
      const config = name && value !== undefined ? writeConfig({ [name]: value }) : readConfig();
      cli.print({ path: configPath(), ...config }, () => `agentWrites = ${config.agentWrites}  (${configPath()})`);
    });
}
