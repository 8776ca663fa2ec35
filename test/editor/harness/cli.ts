import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { json } from "node:stream/consumers";
import { runCli } from "../../../src/cli/run";

/** Runs the CLI and returns its JSON. It runs in vitest's process, as starting a new one takes half a second. */
export async function cli(cwd: string, ...args: string[]) {
  let [out, error] = ["", ""];
  const status = await runCli([...args, "--json"], {
    cwd,
    out: (text) => (out += text),
    error: (text) => (error += text),
  });
  if (status !== 0) throw new Error(`holdfast ${args.join(" ")} ended with status ${status}. ${error}`);
  return JSON.parse(out);
}

export async function find(folder: string, text: string) {
  return (await cli(folder, "list")).memories.find(({ content }) => content.includes(text));
}

/** Offers `cli` to the host cases, with the editor's home folder. The body of a request is the list of arguments. */
export async function serveCli(env: Record<string, string>): Promise<Server> {
  const server = createServer(async (request, response) => {
    const [cwd, ...args] = (await json(request)) as string[];
    Object.assign(process.env, env);
    const reply = await cli(cwd, ...args).then(
      (result) => ({ result }),
      (error) => ({ error: error.message }),
    );
    response.setHeader("Connection", "close").end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
