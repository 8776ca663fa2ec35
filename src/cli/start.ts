#!/usr/bin/env node
import { createRequire } from "node:module";
import { commandIn } from "./startup/command";

const args = process.argv.slice(2);
const command = commandIn(args);

// A hook runs on each tool call of an agent, so it loads nothing that the other commands need.
if (command === "hook" && !args.includes("--help")) {
  const { main } = createRequire(__filename)("./hook.js") as { main: (args: string[]) => Promise<void> };
  void main(args.slice(args.indexOf("hook") + 1));
} else void import("./startup/program").then(({ startProgram }) => startProgram(command === "mcp"));
