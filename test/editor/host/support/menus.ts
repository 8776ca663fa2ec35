// Works out from package.json which commands the editor offers, as it has no API for that.
import assert from "node:assert/strict";
import * as vscode from "vscode";
import { api, manifest } from "./extension";
import { PICKERS } from "../../../../src/vscode/workspace/actions";

/** The titles that the palette offers. */
export function palette(): string[] {
  return manifest.commands.filter(({ command }) => isInPalette(command)).map(({ title }) => title);
}

/** The picker that has a command which the palette lacks, and the command's title. */
export function pickerWith(name: string): { picker: string; title: string } {
  const [picker] =
    Object.entries(PICKERS).find(([, sections]) =>
      Object.values(sections)
        .flat()
        .some(([each]) => each === name),
    ) ?? [];
  assert.ok(picker, `Neither the palette nor a picker offers ${name}.`);
  return { picker, title: manifest.commands.find(({ command }) => command === `holdfast.${name}`).title };
}

export function isInPalette(command: string): boolean {
  return holds(manifest.menus.commandPalette.find((entry) => entry.command === command)?.when);
}

/** The command of a row's inline button. */
export function inlineCommand(view: string, viewItem: string | undefined, title: string): string {
  const entry = manifest.menus["view/item/context"].find(
    ({ command, group, when }) =>
      group.startsWith("inline") &&
      manifest.commands.some((each) => each.command === command && each.title === title) &&
      holds(when, { view: `holdfast.${view}`, viewItem }),
  );
  assert.ok(entry, `The row has no button "${title}".`);
  return entry.command;
}

export function isViewShown(view: string): boolean {
  return holds(manifest.views.holdfast.find(({ id }) => id === `holdfast.${view}`).when);
}

/** The text that a view shows while it has no rows. */
export function welcomeText(view: string): string {
  const entries = manifest.viewsWelcome.filter((entry) => entry.view === `holdfast.${view}` && holds(entry.when));
  return entries.map(({ contents }) => contents).join("\n");
}

/** Evaluates the kinds of `when` clause that the manifest uses. */
function holds(when = "", moreKeys: object = {}): boolean {
  const keys = {
    ...Object.fromEntries(api.contextKeys),
    isWorkspaceTrusted: vscode.workspace.isTrusted,
    workspaceFolderCount: vscode.workspace.workspaceFolders.length,
    resourceScheme: vscode.window.activeTextEditor?.document.uri.scheme,
    editorHasSelection: vscode.window.activeTextEditor?.selection.isEmpty === false,
    chatIsEnabled: true,
    ...moreKeys,
  };
  const termHolds = (term: string): boolean => {
    if (term.startsWith("!")) return !termHolds(term.replace(/^!\((.*)\)$|^!(.*)$/, "$1$2"));
    const parsed = /^([\w.-]+)(?: (==|>|=~) (.*))?$/.exec(term);
    assert.ok(parsed, `Cannot evaluate "${term}".`);
    const [, key, operator, operand] = parsed;
    // The editor's server rewrites the clauses on a scheme as the browser sees them, and quotes their values.
    if (operator === "==") return String(keys[key]) === operand.replaceAll("'", "").replace("vscode-remote", "file");
    if (operator === ">") return keys[key] > Number(operand);
    if (operator === "=~") return new RegExp(operand.slice(1, -1)).test(keys[key] ?? "");
    return !!keys[key];
  };
  return when === "" || when.split(" && ").every(termHolds);
}
