import { findBrowser } from "./find-browser";
import { findCodeServer, type CodeServer } from "./find-code-server";
import { messageOf } from "./programs";

export type EditorChoice = { kind: "code-server"; codeServer: CodeServer } | { kind: "desktop" };

/** Prefers code-server, which needs no display. With `needsBrowser`, it only counts if a Chromium can drive it. */
export function chooseEditor({ needsBrowser }: { needsBrowser: boolean }): EditorChoice {
  const forced = process.env.HOLDFAST_EDITOR;
  if (forced === "desktop") return { kind: "desktop" };
  if (forced && forced !== "code-server") {
    throw new Error(`HOLDFAST_EDITOR must be "code-server" or "desktop", not "${forced}".`);
  }

  try {
    const codeServer = findCodeServer();
    if (needsBrowser) findBrowser();
    return { kind: "code-server", codeServer };
  } catch (error) {
    // Someone who named a version or a browser is not served by a different editor.
    if (forced || process.env.HOLDFAST_CODE_SERVER_VERSION || process.env.HOLDFAST_BROWSER) throw error;
    console.error(`Using desktop VS Code, as code-server is not ready. ${messageOf(error)}`);
    return { kind: "desktop" };
  }
}
