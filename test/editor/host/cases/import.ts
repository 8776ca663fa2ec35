import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "../runner";
import { run } from "../support/prompts";
import { viewText } from "../support/views";
import { cli, exists, open, openFreshSample, read, shop, write } from "../support/workspace";

const RULES = [
  "Never call `db.query` from a handler.",
  "Keep handlers under fifty lines.",
  "Return errors as problem details.",
];

const writeRules = (rules: string[]) => write("src/api/AGENTS.md", `## Handlers\n\n- ${rules.join("\n- ")}\n`);

test("only what is ticked is imported or retired, and an export leaves out what its agent reads anyway", async () => {
  await openFreshSample(() => {
    rmSync(join(shop, ".holdfast"), { recursive: true });
    writeRules(RULES);
    write(
      "docs/adr/0001-cents.md",
      "# 1. Count in cents\n\n## Status\n\nAccepted\n\n## Decision\n\nAmounts are integers.\n",
    );
  });
  await open("src/api/orders.ts");
  const whileOpen = () => assert.ok(!exists(".holdfast"));
  await run("import", { toggle: ["fifty lines"], whileOpen }, { message: /Imported 3 memories/ });
  assert.match(await viewText("thisFile"), /Never call `db.query`[^]*Count in cents/);
  assert.equal((await cli("list")).memories.length, 3);

  writeRules(RULES.slice(0, 2));
  await run(
    "import",
    { toggle: [], shows: /fifty lines.*active .* on src\/api\/[^]*so it is retired/s },
    { message: /Imported 0 memories, and retired 1/ },
  );
  assert.equal((await cli("list")).memories.length, 2);

  await run("export", { pick: "Cursor" }, { message: /The export is 1 file/ });
  assert.deepEqual(readdirSync(join(shop, ".cursor/rules")), ["holdfast-project.mdc"]);
  assert.match(read(".cursor/rules/holdfast-project.mdc"), /Count in cents/);
});
