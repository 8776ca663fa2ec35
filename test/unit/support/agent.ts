import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";

/** The SDK's own client, connected to the built CLI or to another command. */
export async function connect(
  cwd,
  { name = "robot", command = process.execPath, args = [resolve("dist/cli.js"), "mcp"] } = {},
) {
  const client = new Client({ name, version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: process.env }));
  onTestFinished(() => client.close());
  const send = async (tool, input) => {
    const { content, structuredContent, isError } = await client.callTool({
      name: `holdfast_${tool}`,
      arguments: input,
    });
    return { text: content[0].text, isError: isError === true, ...structuredContent };
  };
  return {
    client,
    async call(tool, input = {}) {
      const reply = await send(tool, input);
      expect(reply.isError, reply.text).toBe(false);
      return reply;
    },
    async failure(tool, input = {}) {
      const { text, isError } = await send(tool, input);
      expect(isError, text).toBe(true);
      return text;
    },
  };
}
