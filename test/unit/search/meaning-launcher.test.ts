import { expect, test } from "vitest";
import { installLauncher, LAUNCHER } from "../../../src/host/agents/launcher";
import { writeConfig } from "../../../src/host/user/config";
import { connect } from "../support/agent";
import { modelFolders, modelUnavailable } from "../support/model";
import { Project } from "../support/project";

test.skipIf(modelUnavailable)("a server that the launcher started searches by meaning", async () => {
  const [project, home] = [Project.inGit(), new Project()];
  await project.add("Sessions expire after thirty idle minutes.");
  writeConfig({ model: modelFolders });
  installLauncher("dist", home.root);
  const client = await connect(project.root, { command: home.path(LAUNCHER), args: ["mcp"] });
  const { memories } = await client.call("search_memories", { query: "users get logged out while away" });
  expect(memories).toMatchObject([{ foundBy: ["meaning"] }]);
});
