import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { openSession } from "../../../src/host/session";
import { seeded } from "./random";

/**
 * Runs writer processes on one store, and kills each with SIGKILL after a random number of writes, at a random
 * moment or inside a write. Then compares what they acknowledged with what the store holds.
 */
export async function stress({ root, scratch, writers, lives, mostWrites, seed }) {
  const script = join(scratch, "writer.js");
  buildSync({
    entryPoints: ["test/unit/support/writer.ts"],
    outfile: script,
    bundle: true,
    platform: "node",
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    external: ["gpt-tokenizer/data/*"],
  });
  copyFileSync("node_modules/sql.js/dist/sql-wasm.wasm", join(scratch, "sql-wasm.wasm"));
  const random = seeded(seed);
  const acknowledged = [];
  const refusals = [];

  async function live(name) {
    const [quota, delay] = [1 + random.below(mostWrites), random.below(400)];
    const crashPoint = random.pick(["outside", "outside", "mid-write", "mid-write", "before-rename", "after-rename"]);
    const child = spawn(process.execPath, [script, root, name, crashPoint, String(2 * quota + random.below(2))]);
    let out = "";
    let timer;
    child.stderr.on("data", (text) => refusals.push(String(text)));
    child.stdout.on("data", (text) => {
      out += text;
      if (crashPoint === "outside" && out.split("\n").length > quota)
        timer ??= setTimeout(() => child.kill("SIGKILL"), delay);
    });
    const [, signal] = await once(child, "close");
    acknowledged.push(...out.split("\n").slice(0, -1));
    return signal === "SIGKILL";
  }

  let kills = 0;
  await Promise.all(
    Array.from({ length: writers }, async (_, writer) => {
      for (let life = 0; life < lives; life++) if (await live(`writer ${writer} life ${life}`)) kills++;
    }),
  );

  const session = await openSession({ root, source: "test" });
  const { memories } = session.perform("listMemories", { includeSuperseded: true, limit: 1e6 });
  const byContent = new Map(memories.map((memory) => [memory.content, memory]));
  const isHalf = ({ content, id }) =>
    content.endsWith(" again") && byContent.get(content.slice(0, -6))?.supersededBy !== id;
  const { problems } = session.perform("diagnose", {});
  session.close();
  const lost = acknowledged.filter((content) => !byContent.has(content));
  return {
    acknowledged: acknowledged.length,
    stored: memories.length,
    kills,
    lost,
    halves: memories.filter(isHalf),
    refusals,
    problems,
  };
}
