import { expect, test } from "vitest";
import { bestMatches, rankTopHits, readMatches } from "../../../src/core/read/relevance/matches";
import { parseQuery } from "../../../src/core/read/search/query";
import { score } from "../../../src/core/read/search/rank";
import { note } from "../support/aged";
import { Project } from "../support/project";
import { seeded } from "../support/random";

test("the top of a ranking is the same without the hits below it", async () => {
  const { below, pick } = seeded(5);
  const words = (count) => Array.from({ length: count }, () => `w${below(1 + below(60))}`).join(" ");
  const project = new Project();
  await project.importLines(
    Array.from({ length: 400 }, () =>
      note(words(8), { priority: pick(["normal", "normal", "critical"]), status: pick(["active", "deprecated"]) }),
    ),
  );
  const { workspace } = (await project.session()).current();
  workspace.fold.catchUp();
  const index = workspace.search.index({});
  for (let round = 0; round < 200; round++) {
    const [scores, limit, share] = [
      score(index, parseQuery(index, words(6), false)),
      1 + below(40),
      pick([0, 0.2, 0.6]),
    ];
    expect(readMatches(index, rankTopHits(workspace, scores, {}, limit, share))).toEqual(
      bestMatches(workspace, scores.hitsFrom(share * scores.best), {}, limit),
    );
  }
});
