// A window with the real Copilot Chat, signed out, whose model is a scripted one on loopback.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { openBrowser } from "../../scripts/editor/browser";
import { installVsix, startCodeServer } from "../../scripts/editor/code-server";
import { findCodeServer, WITH_COPILOT } from "../../scripts/editor/find-code-server";
import { checkout } from "../../scripts/editor/paths";
import { createProfile } from "../../scripts/editor/profile";
import { loadWindow, runCommand } from "../../scripts/editor/workbench";
import { startModel } from "../agents/rig/model.js";
import { privateHome } from "../editor/harness/server";
import { TEST_SETTINGS } from "../editor/harness/settings";

const call = (name, input) => ({ name, input });
const TOOLS = {
  read: (filePath) => call("read_file", { filePath, startLine: 1, endLine: 100 }),
  edit: (filePath, oldString, newString) => call("replace_string_in_file", { filePath, oldString, newString }),
  write: (filePath, content) => call("create_file", { filePath, content }),
  shell: (command) => call("run_in_terminal", { command, explanation: "Run", goal: "Run", mode: "sync" }),
  mcp: (_, tool, input) => call(tool, input),
  subagent: (prompt) => call("runSubagent", { prompt, description: "Look" }),
};

/** Copilot offers a model only the edit tools that its entry names. */
const EDIT_TOOLS = ["find-replace", "multi-find-replace", "apply-patch", "code-rewrite"];

/** Opens a project in which `connect` has been run for an agent. */
export async function openChat(project, agent, settings = {}) {
  if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error('Run these with "npm run test:copilot".');
  const model = await startModel(TOOLS, { cwd: project.root });
  const profile = createProfile({
    ...TEST_SETTINGS,
    "chat.tools.terminal.autoApprove": { "/.*/": true },

    ...settings,
  });
  const models = [
    {
      ...{ id: "scripted", name: "Scripted", editTools: EDIT_TOOLS, url: `${model.url}/v1/chat/completions` },
      ...{ toolCalling: true, vision: false, maxInputTokens: 128_000, maxOutputTokens: 8000 },
    },
  ];
  const provider = { name: "Scripted", vendor: "customendpoint", apiKey: "dummy", apiType: "chat-completions", models };
  writeFileSync(join(profile.userData, "User/chatLanguageModels.json"), JSON.stringify([provider]));
  const env = privateHome(profile);
  execFileSync(process.execPath, [join(checkout, "dist/cli.js"), "-C", project.root, "connect", agent, "--yes"], {
    env: { ...process.env, ...env },
  });
  project.commit();

  const codeServer = findCodeServer(WITH_COPILOT);
  installVsix(codeServer, profile, join(checkout, "holdfast.vsix"));
  const server = await startCodeServer(codeServer, profile, { env });
  const { browser, page } = await openBrowser();
  await loadWindow(page, server.address, project.root);
  await runCommand(page, "Chat: Open Chat");
  // The picker lists a model of one's own only after this.
  await runCommand(page, "Chat: Manage Language Models");
  await page.locator('[aria-label="Models, Scripted"]').first().waitFor({ timeout: 90_000 });
  await page.keyboard.press("Escape");
  const panel = page.locator(".interactive-session:visible").first();

  /** Plays the steps in a new chat. Returns the main agent's requests as text: the one at index n follows n steps. */
  async function play(steps, prompt = "Do the work.") {
    await page.locator('.action-label[aria-label^="New Chat ("]:visible').first().click();
    await expect.poll(() => panel.locator(".interactive-item-container").count()).toBe(0);
    model.requests.length = 0;
    model.steps.splice(0, Infinity, ...steps);
    await panel.locator(".interactive-input-part .monaco-editor").first().click();
    // A participant's name stays in the box.
    await page.keyboard.press("Control+A");
    await page.keyboard.insertText(prompt);
    await panel.locator(".chat-execute-toolbar .action-label[aria-label^='Send']:not(.disabled)").first().click();
    const cancel = panel.locator(".chat-execute-toolbar .action-label[aria-label^='Cancel']");
    const allow = panel.getByRole("button", { name: /^Allow/ }).first();
    const isDone = async () => {
      if (await allow.isVisible()) await allow.click();
      return model.requests.length > 0 && (await cancel.count()) === 0;
    };
    await expect.poll(isDone, { timeout: 90_000 }).toBe(true);
    expect(model.steps).toEqual([]);
    const bodiesOf = (who) =>
      model.requests.filter((each) => each.agent === who).map(({ body }) => JSON.stringify(body));
    return Object.assign(bodiesOf("main"), { ofSubagent: bodiesOf("subagent"), withoutTools: bodiesOf("side") });
  }

  async function close() {
    await browser.close();
    await server.stop();
    model.close();
  }
  return { page, panel, play, close };
}
