import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { config } from "../config";
import { afterCase } from "./cleanup";
import { api } from "./extension";
import { shop } from "./workspace";

/** A real MCP client. Its function calls a tool, and returns the text once the extension has caught up. */
export async function connectAgent(name: string, server = { command: config.nodePath, args: [config.cliPath, "mcp"] }) {
  const client = new Client({ name, version: "1" });
  await client.connect(new StdioClientTransport({ ...server, cwd: shop, env: process.env }));
  afterCase(() => client.close());
  return async (tool: string, input: Record<string, unknown> = {}): Promise<string> => {
    const { content, isError } = await client.callTool({ name: `holdfast_${tool}`, arguments: input });
    if (isError) throw new Error(content[0].text);
    await api.catchUp();
    return content[0].text;
  };
}
