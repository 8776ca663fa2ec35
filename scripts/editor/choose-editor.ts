import { findCodeServer, type CodeServer } from "./find-code-server";
import { messageOf } from "./programs";

export type EditorChoice = { kind: "code-server"; codeServer: CodeServer } | { kind: "desktop" };

/** Prefers code-server, which needs no display. */
export function chooseEditor(): EditorChoice {
  const forced = process.env.HOLDFAST_EDITOR;
  if (forced === "desktop") return { kind: "desktop" };
  if (forced && forced !== "code-server") {
    throw new Error(`HOLDFAST_EDITOR must be "code-server" or "desktop", not "${forced}".`);
  }

  try {
    return { kind: "code-server", codeServer: findCodeServer() };
  } catch (error) {
    // Do not fall back to the desktop if the user asked for code-server.
    if (forced || process.env.HOLDFAST_CODE_SERVER_VERSION) throw error;
    console.error(`Using desktop VS Code, as code-server is not ready. ${messageOf(error)}`);
    return { kind: "desktop" };
  }
}
