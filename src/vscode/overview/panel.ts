import { basename } from "node:path";
import * as vscode from "vscode";
import type { Focus } from "../../core/features/overview/areas";
import type { Period } from "../../core/read/guards/record";
import { command, type Services } from "../workspace/feature";
import { createPage, type Page } from "../workspace/page";
import { fieldOf, rootFor } from "../workspace/targets";
import { OVERVIEW_COMMANDS, overviewPage } from "./page";

interface OverviewReference {
  root: string;
  focus: Partial<Focus>;
  period: Period;
}

export function startOverview(services: Services): Page<OverviewReference> {
  const page = createPage<OverviewReference>(services, {
    name: "Overview",
    commands: OVERVIEW_COMMANDS,
    isMain: true,
    stylesheet: "overview.css",
    repaintOn: [services.roots.onDidChange, services.staleness.onDidCheck],
    async draw(root, { focus, period }) {
      const viewer = { root: root.path, name: basename(root.path), canWrite: vscode.workspace.isTrusted };
      const overview = await root.call("getOverview", focus);
      const hasRecord = (await root.call("report", { period: "month" })).conversations > 0;
      const report = hasRecord ? await root.call("report", { period }) : undefined;
      return {
        title: "Holdfast Overview",
        ...overviewPage(viewer, overview, await root.call("ruleCosts", {}), report),
      };
    },
  });
  command(services, "overview", async (argument) => {
    const root = await rootFor(services, argument);
    const period = fieldOf(argument, "period") === "month" ? "month" : "week";
    if (root) await page.show({ root: root.path, focus: focusIn(argument), period });
  });
  return page;
}

/** The use case checks its fields. */
function focusIn(argument: unknown): Partial<Focus> {
  const focus = typeof argument === "object" && argument !== null && "focus" in argument ? argument.focus : undefined;
  return typeof focus === "object" && focus !== null ? focus : {};
}
