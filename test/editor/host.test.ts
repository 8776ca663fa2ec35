import { afterAll, expect, inject, test } from "vitest";
import { startHostSuite } from "./harness/host-suite";

const server = process.env.HOLDFAST_EDITOR === "desktop" ? undefined : inject("server");

if (!server && inject("codeServerVersion")) {
  test.skip("the host cases need code-server to run on this version");
} else {
  // The cases are known only once the editor has loaded them, so its window opens while vitest collects this file.
  const suite = await startHostSuite(server);
  afterAll(() => suite.stop());

  for (const { name, needs } of suite.cases) {
    if (needs === "chat" && !server?.canChat) continue;
    test.skipIf(needs === "embedding model" && !inject("modelFolders"))(name, async () => {
      const { error } = await suite.run(name);
      if (error) expect.fail(error);
    });
  }
}
