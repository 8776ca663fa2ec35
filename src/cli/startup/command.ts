import { parseArgs } from "node:util";

/** The command's name, found without loading the program. `-C` is the one global option that takes a value. */
export function commandIn(args: string[]): string | undefined {
  const options = { folder: { type: "string", short: "C" } } as const;
  return parseArgs({ args, options, strict: false, allowPositionals: true }).positionals[0];
}
