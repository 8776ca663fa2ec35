import { expect, test } from "vitest";
import { bestMatches, countMatches } from "../../../src/core/read/relevance/matches";
import { parseQuery } from "../../../src/core/read/search/query";
import { rank } from "../../../src/core/read/search/rank";
import { note } from "../support/aged";
import { Project } from "../support/project";
import { seeded } from "../support/random";

test("the top of a ranking, and its count, are those of the whole ranking", async () => {
  const { below, pick } = seeded(5);
  const words = (count) => Array.from({ length: count }, () => `w${below(1 + below(60))}`).join(" ");
  const idOf = (number) => number.toString(16).padStart(32, "a");
  const project = new Project();
  await project.importLines(
    Array.from({ length: 400 }, (_, number) =>
      note(words(8), {
        id: idOf(number),
        priority: pick(["normal", "normal", "critical"]),
        ...pick([{}, {}, { status: "deprecated" }, { supersededBy: idOf(number + 1) }, { namespace: "agent/other" }]),
      }),
    ),
  );
  const { workspace } = (await project.session()).current();
  workspace.fold.catchUp();
  const scoresOf = (matches) => matches.map(({ score }) => score);
  for (let round = 0; round < 100; round++) {
    const filter = pick([{}, { reader: "codex" }, { priority: "critical" }, { includeSuperseded: true }]);
    const index = workspace.search.index(filter);
    const [hits, limit] = [rank(index, parseQuery(index, words(3), false)), 1 + below(40)];
    const whole = bestMatches(workspace, hits, filter, 1000);
    expect(scoresOf(bestMatches(workspace, hits, filter, limit))).toEqual(scoresOf(whole.slice(0, limit)));
    expect(countMatches(workspace, hits, filter)).toBe(whole.length);
  }
});
