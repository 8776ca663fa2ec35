import { runCli } from "./run";

// A reader that stops early, as `head` does, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

void runCli(process.argv.slice(2), {
  cwd: process.cwd(),
  out: (text) => process.stdout.write(text),
  error: (text) => process.stderr.write(text),
  async readLine() {
    const { createInterface } = await import("node:readline");
    const lines = createInterface({ input: process.stdin });
    const first = await lines[Symbol.asyncIterator]().next();
    lines.close();
    return first.done ? "" : first.value;
  },
}).then((status) => (process.exitCode = status));
