import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, test } from "vitest";
import { cacheFolder } from "../../../src/host/user/cache-folder";
import { connect } from "../support/agent";
import { BUILT_CLI, Project } from "../support/project";

test("the CLI keeps its bytecode, and runs without it when that is damaged or cannot be kept", () => {
  const project = new Project();
  const run = (env) =>
    execFileSync(process.execPath, [BUILT_CLI, "list", "--json"], {
      cwd: project.root,
      env: { ...process.env, ...env },
    });
  const first = run();
  const cache = new Project(cacheFolder());
  const [file, another] = cache.files("code");
  const { mtimeMs } = fs.statSync(cache.path(file));
  expect([run(), another, fs.statSync(cache.path(file)).mtimeMs]).toEqual([first, undefined, mtimeMs]);

  const damaged = fs.readFileSync(cache.path(file)).fill(0, 20_000, 24_096);
  cache.write({ [file]: damaged });
  expect(run()).toEqual(first);
  expect(fs.readFileSync(cache.path(file)).equals(damaged)).toBe(false);
  const blocked = project.write({ blocked: "" }).path("blocked");
  expect(run({ XDG_CACHE_HOME: blocked, LOCALAPPDATA: blocked })).toEqual(first);
});

test("the server's bytecode is accepted again", async () => {
  const project = new Project();
  const serve = async () => {
    const agent = await connect(project.root);
    for (let round = 0; round < 30; round++) await agent.call("get_context", { question: `Question ${round}?` });
    await agent.client.close();
    const cache = new Project(cacheFolder());
    return cache.files("code").map((file) => [file, fs.statSync(cache.path(file)).mtimeMs]);
  };
  const first = await serve();
  expect(first.filter(([file]) => file.includes("server"))).toHaveLength(1);
  expect(await serve()).toEqual(first);
});
