import * as vscode from "vscode";
import { prompts } from "../prompts/prompts";
import { contextKeys } from "./context-keys";
import { command, type Services } from "./feature";

/** A command, and the context keys that must be set for it, or with `!` unset. "trusted" stands for the workspace's trust. */
type Action = [name: string, ...needs: string[]];

const CHANGES = ["hasMemories", "trusted"];

/** The commands that are not in the palette, by the picker and the heading under which they are. */
export const PICKERS: Record<string, Record<string, Action[]>> = {
  memoryActions: {
    "One memory": [
      ...["edit", "verify", "supersede", "deprecate", "addGuard", "promote", "pin"].map((name): Action => [
        name,
        ...CHANGES,
      ]),
      ["share", "hasPrivate", "trusted"],
      ["reinstate", "hasStore", "trusted"],
      ["delete", ...CHANGES],
      ["forget", "hasStore", "trusted"],
    ],
    "All Memories": [
      ["filter", "hasMemories"],
      ["clearFilter", "filtered"],
      ["groupBy", "hasMemories"],
      ["showSuperseded", "hasMemories", "!showsSuperseded"],
      ["hideSuperseded", "showsSuperseded"],
      ["showAsOf", "hasMemories"],
    ],
    Other: [
      ["editModule", "hasModules", "trusted"],
      ["restore", "hasStore", "trusted"],
      ["checkWithModel", ...CHANGES],
      ["showProfile", ...CHANGES],
      ["removeEvidence", "hasEvidence", "trusted"],
    ],
  },
  taskActions: {
    "One task": [
      ["showTask", "hasWork"],
      ["setCurrentTask", "tasks.note", "trusted"],
      ["advanceTask", "tasks.advance", "trusted"],
      ["approveTask", "tasks.approve", "trusted"],
      ["sendBackTask", "tasks.sendBack", "trusted"],
      ["noteOnTask", "tasks.note", "trusted"],
      ["editTask", "hasWork", "trusted"],
      ["deleteTask", "hasWork", "trusted"],
    ],
    New: [
      ["addMilestone", "hasWork", "trusted"],
      ["addProject", "trusted"],
      ["addPattern", "trusted"],
    ],
  },
};

interface Manifest {
  contributes: { commands: { command: string; title: string }[] };
}

/** Memory Actions… and Task Actions…, which list what can be done now. */
export function startActions(services: Services): void {
  const { commands } = (services.context.extension.packageJSON as Manifest).contributes;
  for (const [picker, sections] of Object.entries(PICKERS)) {
    command(services, picker, async () => {
      const items = Object.entries(sections).flatMap(([heading, actions]) => {
        const rows = actions
          .filter(([, ...needs]) => needs.every(holds))
          .flatMap(([name]) => commands.filter((each) => each.command === `holdfast.${name}`))
          .map((each) => ({ label: each.title, id: each.command }));
        return rows.length > 0 ? [{ label: heading, kind: vscode.QuickPickItemKind.Separator, id: "" }, ...rows] : [];
      });
      const picked = await prompts.pick(items, { placeHolder: "What do you want to do?" });
      if (picked) await vscode.commands.executeCommand(picked.id);
    });
  }
}

function holds(need: string): boolean {
  if (need.startsWith("!")) return !holds(need.slice(1));
  return need === "trusted" ? vscode.workspace.isTrusted : !!contextKeys.get(`holdfast.${need}`);
}
