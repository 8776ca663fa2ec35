import { basename } from "node:path";
import * as vscode from "vscode";
import type { Focus } from "../../core/features/overview/areas";
import { command, type Services } from "../workspace/feature";
import { createPage } from "../workspace/page";
import { rootFor } from "../workspace/targets";
import { OVERVIEW_COMMANDS, overviewPage } from "./page";

export function startOverview(services: Services): void {
  const show = createPage<{ root: string; focus: Partial<Focus> }>(services, {
    name: "Overview",
    commands: OVERVIEW_COMMANDS,
    isMain: true,
    stylesheet: "overview.css",
    repaintOn: [services.roots.onDidChange, services.staleness.onDidLook],
    async draw(root, { focus }) {
      const viewer = { root: root.path, name: basename(root.path), canWrite: vscode.workspace.isTrusted };
      return { title: "Holdfast Overview", ...overviewPage(viewer, await root.call("getOverview", focus)) };
    },
  });
  command(services, "overview", async (argument) => {
    const root = await rootFor(services, argument);
    if (root) await show({ root: root.path, focus: focusIn(argument) });
  });
}

/** The use case checks its fields. */
function focusIn(argument: unknown): Partial<Focus> {
  const focus = typeof argument === "object" && argument !== null && "focus" in argument ? argument.focus : undefined;
  return typeof focus === "object" && focus !== null ? focus : {};
}
