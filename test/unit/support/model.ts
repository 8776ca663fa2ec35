import { resolve } from "node:path";
import { inject, onTestFinished } from "vitest";
import { Model } from "../../../src/host/model/model";
import { writeConfig } from "../../../src/host/user/config";

export const MODEL_SCRIPT = resolve("dist/model.js");
export const modelFolders = inject("modelFolders");
export const modelUnavailable = !modelFolders;

/** Turns the real models on for this test's user, and gives a hold on them for a session. */
export function withModel(options = {}) {
  writeConfig({ model: modelFolders });
  const failures = [];
  const model = new Model({ script: MODEL_SCRIPT, mayWait: true, failed: (text) => failures.push(text), ...options });
  onTestFinished(() => model.stop());
  return Object.assign(model, { failures });
}
