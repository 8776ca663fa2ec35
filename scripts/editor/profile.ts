import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./leftovers";

/** An editor's private state, apart from the user's own settings and extensions. */
export interface Profile {
  root: string;
  userData: string;
  extensions: string;
}

const DEFAULT_SETTINGS = {
  "chat.disableAIFeatures": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "git.openRepositoryInParentFolders": "never",
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

export function createProfile(settings: object = {}): Profile {
  const root = temporaryFolder();
  const profile = { root, userData: join(root, "data"), extensions: join(root, "extensions") };
  mkdirSync(profile.extensions);
  mkdirSync(join(profile.userData, "User"), { recursive: true });
  writeSettings(profile, settings);
  return profile;
}

/** Replaces the user settings with the defaults and `settings`. */
export function writeSettings(profile: Profile, settings: object): void {
  writeFileSync(
    join(profile.userData, "User/settings.json"),
    JSON.stringify({ ...DEFAULT_SETTINGS, ...settings }, undefined, 2),
  );
}

export function profileArguments(profile: Profile): string[] {
  return [`--user-data-dir=${profile.userData}`, `--extensions-dir=${profile.extensions}`];
}
