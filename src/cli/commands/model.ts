import { resolve } from "node:path";
import { countMemories } from "../../core/base/text/plain";
import { installModel, removeModel } from "../../host/model/install";
import { readConfig } from "../../host/user/config";
import type { Invocation, Program } from "../invocation";

export function addModelCommands(program: Program, cli: Invocation): void {
  program.commandsGroup("Search by meaning:");
  const model = program.command("model").description("turn search by meaning on or off, for you in every workspace");

  model
    .command("install")
    .description("download a small model from Hugging Face, and embed this workspace's memories")
    .argument("[folder]", "use the ONNX sentence-embedding model in this folder instead")
    .action(async (folder) => {
      const cancel = new AbortController();
      const abort = () => cancel.abort();
      process.once("SIGINT", abort);
      await installModel(cli.model.options.script, {
        folder: folder && resolve(cli.cwd, folder),
        signal: cancel.signal,
        progress: cli.progressOf("Downloading"),
      }).finally(() => process.off("SIGINT", abort));
      await (await cli.session()).embed(cli.progressOf("Embedding"));
      await showStatus(cli);
    });
  model
    .command("status")
    .description("show which model is on, and how many memories it has embedded")
    .action(() => showStatus(cli));
  model
    .command("remove")
    .description("search by words alone, and delete what was downloaded")
    .action(() => {
      removeModel();
      return showStatus(cli);
    });
}

async function showStatus(cli: Invocation): Promise<void> {
  const { model = null } = readConfig();
  await cli.model.load();
  const on = cli.model.refresh() !== undefined;
  const { embedded, memories } = (await cli.session()).embedded();
  cli.print({ on, model, embedded, memories }, () =>
    on
      ? `Search by meaning is on, with ${model?.embedder ?? ""}\n${embedded} of ${countMemories(memories)} are embedded here.`
      : `Search by meaning is off${model ? `, because ${model.embedder} cannot be used` : ""}. "holdfast model install" turns it on.`,
  );
}
