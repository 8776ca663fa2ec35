import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { percentile, timed } from "./figures";
import { connect } from "./mcp-client";

const STARTS = 11;
const WARM_UP = 20;
const CALLS = 300;
const PACED_CALLS = 5;
/** Longer than a server waits before it saves `memory.db`, and than it trusts what it has read of the files near an anchor. */
const PAUSE_MS = 5500;

/** Holdfast's server in a workspace. `home` holds the user's configuration, which names no model. */
export function holdfastIn(root, home) {
  const setAgentWrites = (agentWrites) => {
    mkdirSync(join(home, "holdfast"), { recursive: true });
    writeFileSync(join(home, "holdfast/config.json"), JSON.stringify({ agentWrites }));
  };
  rmSync(home, { recursive: true, force: true });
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

  const start = async (server, query) => {
    let connection;
    const took = await timed(async () => search((connection = await connect(server)), server, query));
    await connection.close();
    return took;
  };
  const starts = servers.map(() => []);
  for (let round = 0; round <= STARTS; round++) {
    const query = data.keywords(memories);
    for (const [place, server] of servers.entries()) starts[place].push(await start(server, query));
  }
  record(
    "Start to first answer, median",
    starts.map((times) => percentile(times.slice(1), 0.5)),
  );
  record(
    "Start to first answer, the first time",
    starts.map(([first]) => first),
  );

  const connections = await Promise.all(servers.map(connect));
  /** Each server's times. `before` is not timed, and leaves a server out by returning false. */
  const times = async (calls, makeInput, call, before = async () => true) => {
    const all = servers.map(() => []);
    for (let round = 0; round < calls; round++) {
      const input = await makeInput();
      for (const [place, server] of servers.entries())
        if (await before(server)) all[place].push(await timed(() => call(connections[place], server, input)));
    }
    return all;
  };
  const backToBack = async (label, ...how) => {
    const all = (await times(WARM_UP + CALLS, ...how)).map((each) => each.slice(WARM_UP));
    for (const [name, share] of Object.entries({ median: 0.5, p95: 0.95, longest: 1 }))
      record(
        `${label}, ${name}`,
        all.map((each) => percentile(each, share)),
      );
  };
  const write = (connection, server, memory) => connection.call(server.write(memory));
  const isHoldfast = (server) => server.pack !== undefined;

  const pack = async (connection, server, input) => {
    const { tokens } = (await connection.call(server.pack(...input))).structuredContent;
    if (tokens === 0) throw new Error(`The pack for ${input[0]} is empty.`);
  };

  await backToBack("Search by keywords", () => data.keywords(memories), search);
  await backToBack("Search by a sentence", () => data.sentence(), search);
  await backToBack("Write", () => data.memory(), write);
  for (const server of servers) server.setAgentWrites?.("trusted");
  await backToBack("Write by a trusted agent", () => data.memory(), write);
  await backToBack("2,000-token pack", () => [data.random.pick(data.files), data.sentence()], pack, isHoldfast);
  // Each has a pause of its own. Otherwise the first would wait for the disk to take in what the others have saved.
  const pause = async (server) => {
    server.replaceFile?.();
    await setTimeout(PAUSE_MS);
    return true;
  };
  const onFile = () => ({ ...data.memory(), anchors: [data.random.pick(data.files)] });
  record(
    "Write after a new file and a pause, median",
    (await times(PACED_CALLS, onFile, write, pause)).map((each) => percentile(each, 0.5)),
  );
  for (const [place, server] of servers.entries()) await search(connections[place], server, data.keywords(memories));
  record(
    "Server's peak memory, MB",
    connections.map((connection) => connection.peakMegabytes()),
  );
  for (const connection of connections) await connection.close();
  return figures;
}
