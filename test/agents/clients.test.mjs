// Connects each real client, and looks at the requests that reach a scripted model. It needs Linux and Node 22.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { AGENTS, CLI, createRepository, play } from "./support.mjs";

const [CRITICAL, ORDERS, BILLING, GUARD] = [
  "Pelicans guard releases",
  "Orders retry twice",
  "Invoices are in cents",
  "Go through the repository",
];

function createProject(t, ...agents) {
  const { cwd, holdfast, git } = createRepository(t, {
    "api/orders.ts": "export const retries = 1;\n",
    "billing.ts": "export {};\n",
  });
  holdfast("add", CRITICAL, "--type", "constraint", "--priority", "critical");
  holdfast("add", ORDERS, "--type", "gotcha", "--anchor", "api/orders.ts");
  holdfast("add", BILLING, "--type", "gotcha", "--anchor", "billing.ts");
  const { id } = holdfast("add", GUARD, "--type", "constraint", "--anchor", "api/", "--forbid", "db.query($$$)").memory;
  for (const agent of agents) holdfast("connect", agent, "--yes");
  git("add", "-A");
  git("commit", "-qm", "Start");
  // The run has a home of its own, which gets the launcher as a teammate's would.
  return { cwd, id, holdfast, git, before: `"${process.execPath}" "${CLI}" connect ${agents[0]} --yes` };
}

const times = (body, text) => body.split(text).length - 1;

for (const [client, agent] of Object.entries(AGENTS)) {
  describe(client, () => {
    test("is told a memory once, and cannot write what a guard forbids", async (t) => {
      const { cwd, before, holdfast } = createProject(t, agent);
      const steps = [
        { read: "api/orders.ts" },
        { shell: "sed -n 1p api/orders.ts" },
        { write: "api/new.ts", content: "db.query(1);\n" },
        { edit: "api/orders.ts", from: "export const retries = 1;", to: "export const retries = 2;" },
        { mcp: "holdfast_store_memory", input: { type: "gotcha", content: "Herons migrate in spring." } },
      ];
      const bodies = await play({ client, cwd, before, steps });
      assert.deepEqual(
        bodies.map((body) => times(body, ORDERS)),
        [0, 1, 1, 1, 1, 1, ...(client === "copilot" ? [1] : [])],
      );
      // Copilot shows the person no notice, so the agent is sent back to pass it on.
      assert.equal(bodies.at(-1).includes("tell the user that 1 proposal"), client === "copilot");
      assert.deepEqual(
        // Cline takes no context before its first tool.
        [
          times(bodies[client === "cline" ? 1 : 0], CRITICAL),
          times(bodies.at(-1), CRITICAL),
          times(bodies.at(-1), BILLING),
        ],
        [1, 1, 0],
      );
      assert.match(bodies[3], /Holdfast denied this edit.*Go through the repository.*new.ts:1/);
      assert.equal(existsSync(join(cwd, "api/new.ts")), false);
      assert.match(readFileSync(join(cwd, "api/orders.ts"), "utf8"), /retries = 2/);
      assert.match(holdfast("review").items[0].agent, new RegExp(`^${client}`));
      assert.ok(holdfast("doctor").agents[0].lastRun);
    });

    test("is sent back once for a violation that it wrote through the shell", async (t) => {
      const { cwd, before } = createProject(t, agent);
      const unattended = client === "cline";
      const stop = (say) =>
        unattended ? { tool: "submit_and_exit", input: { summary: say, verified: true } } : { say };
      const steps = [
        { shell: "echo 'db.query(1);' > api/new.ts" },
        stop("I have finished it."),
        stop("I cannot fix it."),
      ];
      const bodies = await play({ client, cwd, before, steps, unattended });
      assert.deepEqual(
        bodies.map((body) => body.includes("your changes break a guard")),
        [false, false, true],
      );
    });

    test("never runs a forbidden command, and commits only after the required one has passed", async (t) => {
      const { cwd, before, holdfast, git } = createProject(t, agent);
      const guard = (text, ...options) => holdfast("add", text, "--type", "constraint", ...options);
      guard("Herons make the markers.", "--forbid-command", "touch *.marker");
      guard("Lint first.", "--anchor", "api/", "--require-command", "sh lint.sh");
      writeFileSync(join(cwd, "lint.sh"), "echo Linting; test -e fixed\n");
      const commit = { shell: "git -c user.name=Ada -c user.email=ada@example.com commit -qam Retry" };
      const steps = [
        { shell: "cd api && touch ../a.marker" },
        { shell: "echo '// Twice' >> api/orders.ts" },
        ...[commit, { shell: "sh lint.sh" }, commit, { shell: "touch fixed; sh lint.sh" }, commit],
      ];
      // Codex's sandbox keeps the repository's own folder read-only unless it is named.
      const args = client === "codex" ? ["--add-dir", join(cwd, ".git")] : [];
      const bodies = await play({ client, cwd, before, steps, args });
      assert.match(bodies[1], /Holdfast denied this command.*Herons make the markers/);
      assert.equal(existsSync(join(cwd, "a.marker")), false);
      assert.deepEqual(
        bodies.map((body) => times(body, "Run: sh lint.sh")),
        [0, 0, 0, 1, 1, 2, 2, 2],
      );
      assert.equal(git("log", "--format=%s"), "Retry\nStart\n");
    });

    test("tells a subagent by itself", async (t) => {
      const { cwd, before } = createProject(t, agent);
      const wait =
        client === "codex" ? [{ tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 30_000 } }] : [];
      const steps = [{ read: "api/orders.ts" }, { subagent: [{ read: "api/orders.ts" }] }, ...wait];
      assert.equal(times((await play({ client, cwd, before, steps })).ofSubagent[1], ORDERS), 1);
    });

    test("still works for a teammate without Holdfast", async (t) => {
      const { cwd } = createProject(t, agent);
      const bodies = await play({
        client,
        cwd,
        steps: [{ read: "api/orders.ts" }, { write: "api/new.ts", content: "db.query(1);\n" }],
      });
      assert.deepEqual([times(bodies.at(-1), ORDERS), existsSync(join(cwd, "api/new.ts"))], [0, true]);
    });
  });
}

for (const agents of [["claude-code"], ["claude-code", "copilot", "vscode"]])
  test(`Copilot is told once, and checked, through the hooks of ${agents.join(", ")}`, async (t) => {
    const { cwd, before } = createProject(t, ...agents);
    const steps = [{ read: "api/orders.ts" }, { write: "api/new.ts", content: "db.query(1);\n" }];
    const bodies = await play({ client: "copilot", cwd, before, steps });
    assert.deepEqual([times(bodies.at(-1), ORDERS), existsSync(join(cwd, "api/new.ts"))], [1, false]);
  });
