// Vitest's global setup: one code-server for all the editor tests of a project.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { installVsix, startCodeServer } from "../../../scripts/editor/code-server";
import { findBrowser } from "../../../scripts/editor/find-browser";
import { findCodeServer, type CodeServer, WITH_COPILOT } from "../../../scripts/editor/find-code-server";
import { temporaryFolder } from "../../../scripts/editor/leftovers";
import { checkout } from "../../../scripts/editor/paths";
import { placeExtension } from "../../../scripts/editor/place-extension";
import { createProfile, type Profile } from "../../../scripts/editor/profile";
import { messageOf } from "../../../scripts/editor/programs";
import { FOLDER_VARIABLE } from "../../fixtures/scripted-model/exchange";
import scriptedModel from "../../fixtures/scripted-model/package.json";

export interface SharedServer {
  address: string;
  profile: Profile;
  /** The editor calls no chat participant without a model, and an extension can provide one only from VS Code 1.104. */
  canChat: boolean;
}

declare module "vitest" {
  interface ProvidedContext {
    codeServerVersion?: string;
    /** Missing on a machine that has no code-server or no browser. */
    server?: SharedServer;
  }
}

export default async function startSharedServer(project: TestProject) {
  // The host cases then start their own editor, and no story can run.
  if (process.env.HOLDFAST_EDITOR === "desktop") return undefined;
  const version = project.getProvidedContext().codeServerVersion ?? process.env.HOLDFAST_CODE_SERVER_VERSION;
  const codeServer = findCodeServerAndBrowser(version);
  if (!codeServer) return undefined;
  const vsix = join(checkout, "holdfast.vsix");
  if (!existsSync(vsix)) throw new Error(`${vsix} is missing. Run "npm run package" first.`);

  // code-server 4.N is VS Code 1.N.
  const canChat = !version || Number(version.split(".")[1]) >= 104;
  const profile = createProfile();
  if (canChat) placeExtension(profile, scriptedModel, join(checkout, "test/fixtures/scripted-model/extension.ts"));
  installVsix(codeServer, profile, vsix);
  const env = { ...privateHome(profile), [FOLDER_VARIABLE]: profile.root };
  // No test needs the editor's git view or language servers, which cost seconds in each window.
  const builtInExtensions = process.env.HOLDFAST_SCREENSHOTS ? undefined : temporaryFolder();
  const server = await startCodeServer(codeServer, profile, {
    workspaceTrust: true,
    builtInExtensions,
    env,
    runsTests: version === WITH_COPILOT,
  });
  project.provide("server", { address: server.address, profile, canChat });
  return () => server.stop();
}

/** The variables that keep an editor out of the home folder of whoever runs the tests. */
export function privateHome(profile: Profile) {
  const home = join(profile.root, "home");
  mkdirSync(home, { recursive: true });
  const [config, cache] = [join(home, ".config"), join(home, ".cache")];
  return {
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: config,
    APPDATA: config,
    XDG_CACHE_HOME: cache,
    LOCALAPPDATA: cache,
  };
}

function findCodeServerAndBrowser(version?: string): CodeServer | undefined {
  try {
    const codeServer = findCodeServer(version);
    findBrowser();
    return codeServer;
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(`Skipping the tests that need code-server. ${messageOf(error)}`);
    return undefined;
  }
}
