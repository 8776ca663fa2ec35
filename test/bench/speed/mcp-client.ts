import { existsSync, readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** Starts a server, and connects the SDK's client to it. */
export async function connect({ args, cwd, env }) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env });
  await client.connect(transport);
  return {
    async call([name, input]) {
      const reply = await client.callTool({ name, arguments: input });
      if (reply.isError) throw new Error(`${name} failed: ${reply.content[0].text}`);
      return reply;
    },
    peakMegabytes: () => peakMegabytes(transport.pid),
    close: () => client.close(),
  };
}

/** The most that a process has had resident. Only Linux tells. */
function peakMegabytes(pid) {
  const status = `/proc/${pid}/status`;
  return existsSync(status) ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))[1]) / 1024 : undefined;
}
