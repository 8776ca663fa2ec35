import { describe, test } from "vitest";
import { runSuite } from "./harness/run-suite";

// The cases are only known once the editor has loaded them, so the suite runs while vitest collects this file.
const { cases, crash } = await runSuite();

describe("extension host", () => {
  test("runs the suite to its end", () => {
    if (crash !== undefined) throw new Error(crash);
    if (cases.length === 0)
      throw new Error("No case ran: the suite is empty, did not load, or HOLDFAST_SUITE_FILTER matches none.");
    // An editor whose extension host dies can still exit with code 0.
    const interrupted = cases.find(({ state }) => state === "running");
    if (interrupted) throw new Error(`The editor stopped during "${interrupted.name}".`);
  });

  for (const { name, state, error } of cases) {
    test(name, () => {
      if (state === "failed") throw new Error(error);
      if (state === "running") throw new Error("The editor stopped during this case.");
      if (state === "waiting") throw new Error("The editor stopped before this case.");
    });
  }
});
