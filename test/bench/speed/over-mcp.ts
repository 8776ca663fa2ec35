import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { percentile, timed } from "./figures";
import { connect } from "./mcp-client";

const STARTS = 11;
const WARM_UP = 20;
const CALLS = 300;
const SLOW_CALLS = 21;
/** Longer than a server waits before it saves `memory.db`. */
const IDLE_MS = 3000;

/** Holdfast's server in a workspace. `home` holds the user's configuration, which names no model. */
export function holdfastIn(root, home) {
  const setAgentWrites = (agentWrites) => {
    mkdirSync(join(home, "holdfast"), { recursive: true });
    writeFileSync(join(home, "holdfast/config.json"), JSON.stringify({ agentWrites }));
  };
  setAgentWrites("review");
  let added = 0;
  return {
    args: [resolve("dist/cli.js"), "mcp"],
    cwd: root,
    env: { XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home, APPDATA: home },
    search: (query) => ["holdfast_search_memories", { query, limit: 10 }],
    found: ({ structuredContent }) => structuredContent.memories.length,
    write: (memory) => ["holdfast_store_memory", memory],
    pack: (file, question) => ["holdfast_get_context", { files: [file], question, budget: 2000 }],
    setAgentWrites,
    replaceFile() {
      rmSync(join(root, `new${added}.ts`), { force: true });
      writeFileSync(join(root, `new${++added}.ts`), "export {};\n");
    },
  };
}

/** The figures of each server, by label. The servers take turns call by call, so that the machine treats them alike. */
export async function measureServers(servers, data, memories) {
  const figures = servers.map(() => ({}));
  const record = (label, values) => values.forEach((value, place) => (figures[place][label] = value));
  const search = async (connection, server, query) => {
    if (server.found(await connection.call(server.search(query))) === 0) throw new Error(`Nothing has "${query}".`);
  };

  const starts = servers.map(() => []);
  for (let round = 0; round < STARTS; round++) {
    const query = data.keywords(memories);
    for (const [place, server] of servers.entries()) {
      let connection;
      starts[place].push(await timed(async () => search((connection = await connect(server)), server, query)));
      await connection.close();
    }
  }
  record(
    "Start to first answer, median",
    starts.map((times) => percentile(times, 0.5)),
  );

  const connections = await Promise.all(servers.map(connect));
  const p95 = async (label, makeInput, call, applies = () => true, calls = CALLS) => {
    const times = servers.map(() => []);
    for (let round = calls < CALLS ? 0 : -WARM_UP; round < calls; round++) {
      const input = makeInput();
      for (const [place, server] of servers.entries()) {
        const took = applies(server) && (await timed(() => call(connections[place], server, input)));
        if (took && round >= 0) times[place].push(took);
      }
    }
    record(
      label,
      times.map((each) => percentile(each, 0.95)),
    );
  };
  const write = (connection, server, memory) => connection.call(server.write(memory));
  const isHoldfast = (server) => server.pack !== undefined;

  await p95("Search by keywords, p95", () => data.keywords(memories), search);
  await p95("Search by a sentence, p95", () => data.sentence(), search);
  await p95("Write, p95", () => data.memory(), write);
  for (const server of servers) server.setAgentWrites?.("trusted");
  await p95("Write by a trusted agent, p95", () => data.memory(), write);
  await p95(
    "Write just after a file came, p95",
    () => data.memory(),
    write,
    (server) => isHoldfast(server) && (server.replaceFile(), true),
    SLOW_CALLS,
  );
  await p95(
    "2,000-token pack, p95",
    () => [data.random.pick(data.files), data.sentence()],
    async (connection, server, input) => {
      const { tokens } = (await connection.call(server.pack(...input))).structuredContent;
      if (tokens === 0) throw new Error(`The pack for ${input[0]} is empty.`);
    },
    isHoldfast,
  );
  await setTimeout(IDLE_MS);
  for (const [place, server] of servers.entries()) await search(connections[place], server, data.keywords(memories));
  record(
    "Server's peak memory, MB",
    connections.map((connection) => connection.peakMegabytes()),
  );
  for (const connection of connections) await connection.close();
  return figures;
}
