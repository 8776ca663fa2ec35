import { describe, expect, test, vi } from "vitest";
import { modelUnavailable, withModel } from "../support/model";
import { Project } from "../support/project";

const RULE = "Photos are shrunk before they are uploaded.";
const REWORDED = "Pictures get resized smaller prior to uploading.";
const KAFKA = "Events go through Kafka.";
const RABBIT = "Events go through RabbitMQ.";

async function writer(project, model) {
  const session = await project.session({ model });
  const add = (content, details = {}) => session.perform("addMemory", { type: "decision", content, ...details });
  return { session, add };
}

test("without a model, a rewording goes unnoticed", async () => {
  const { add } = await writer(new Project());
  add(RULE);
  expect(add(REWORDED)).toMatchObject({ conflicts: [], similar: [] });
});

describe.skipIf(modelUnavailable)("with a model", { timeout: 60_000 }, () => {
  test("a rewording is pointed out, though nothing was embedded beforehand, and no merge is proposed", async () => {
    const { session, add } = await writer(new Project(), withModel());
    const { id } = add(RULE).memory;
    add("Invoices are numbered without gaps.");
    expect(add(REWORDED)).toMatchObject({
      conflicts: [],
      similar: [{ id, reason: expect.stringContaining("close in meaning") }],
    });
    expect(session.perform("consolidate", {}).proposals).toEqual([]);
  });

  test("a rewording for other files, or of a retired memory, is no repeat", async () => {
    const { session, add } = await writer(new Project(), withModel());
    const { id } = add(RULE, { anchors: ["ios/**"] }).memory;
    const similarAt = (anchor) => add(REWORDED, { anchors: [anchor], dryRun: true }).similar;
    expect(similarAt("ios/**")).toHaveLength(1);
    expect(similarAt("web/**")).toEqual([]);
    session.perform("supersedeMemory", { oldId: id, content: "Invoices are numbered without gaps." });
    expect(similarAt("ios/**")).toEqual([]);
  });

  test("a conflict stays a conflict, and a teammate without a model sees it", async () => {
    const project = Project.inGit();
    const { add } = await writer(project, withModel());
    const { id } = add(KAFKA).memory;
    const { memory, conflicts, similar } = add(RABBIT);
    expect({ conflicts, similar }).toMatchObject({ conflicts: [{ id }], similar: [] });
    project.commit();
    const { session } = await writer(project.clone());
    expect(session.perform("getMemory", { id: memory.id }).memory.conflictsWith).toMatchObject([{ id }]);
  });

  test("a write does not wait for a backlog", async () => {
    const project = new Project();
    await project.importLines(
      Array.from({ length: 40 }, (_, n) => ({ type: "decision", content: `Photos of kind k${n} are kept.` })),
    );
    const model = withModel();
    const embedNow = vi.spyOn(model, "embedNow");
    (await writer(project, model)).add(RULE);
    expect(embedNow.mock.calls.length).toBeGreaterThan(0);
    expect(embedNow.mock.calls.length).toBeLessThan(15);
  });
});
