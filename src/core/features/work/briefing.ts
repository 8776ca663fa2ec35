import { listItem, toCompactMarkdown } from "../../base/text/markdown";
import { capitalize, oneLine } from "../../base/text/plain";
import type { WorkRecord } from "../../model/fold/work-record";
import { DEFAULT_PROJECT_ID, shortId } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";
import { describeActivity, describeWork } from "./describe";
import { detail, type Work } from "./present";

const RECENT = 8;
const MAX_LISTED = 10;
const UNAPPROVED = "An agent's draft";

/** One part of a task's context. Each line is rendered as a list item that its text cannot break out of. */
export interface Part {
  /** What a pack names when the part is in or out. */
  id: string;
  name: string;
  heading: string;
  lines: [label: string, text: string][];
}

/** All that is said about a task before its memories, most needed first. `withDrafts` adds what nobody has approved. */
export function briefingOf(
  workspace: Ports<"currentTask" | "memories" | "work" | "workflowFiles">,
  record: WorkRecord,
  withDrafts: boolean,
): Part[] {
  const { stages, activity, ...details } = detail(workspace, record);
  const quotable = (work: Work): Work =>
    withDrafts || !workspace.work.get(work.id)?.draft
      ? work
      : { ...work, title: UNAPPROVED, description: "", files: [], link: null };
  const item = quotable(details.item);
  const within = details.within.map(quotable);
  const shown = activity.filter(({ draft, agent, text }) => withDrafts || !(draft && agent && text));
  const plan = shown.findLast(({ event }) => event === "plan");
  // Why it was sent back matters until the next approval, however much is noted meanwhile.
  const verdict = shown.findLast(({ event }) => event === "return" || event === "approve");
  const objection = verdict?.event === "return" ? verdict : undefined;
  const others = (list: Work[]) =>
    list
      .slice(0, MAX_LISTED)
      .map(quotable)
      .map((each) => `${shortId(each.id)} ${each.title} (${describeWork(each)})`)
      .concat(list.length > MAX_LISTED ? `and ${list.length - MAX_LISTED} more` : [])
      .join("; ");
  const { name, description = "" } = workspace.work.get(DEFAULT_PROJECT_ID)?.fields ?? {};
  const part = (id: string, partName: string, heading: string, lines: [string, string | null | undefined][]): Part => ({
    id,
    name: partName,
    heading,
    lines: lines.filter((line): line is [string, string] => !!line[1]),
  });
  const parts = [
    part(item.id, "the task", `# Task ${shortId(item.id)} (quoted notes)`, [
      ["Title", item.title],
      ["Stage", describeWork(item)],
      ["Guidance", item.guidance],
      ["Description", item.description],
      ["Blocked by", others(details.dependencies.filter(({ id }) => item.blockedBy?.includes(id)))],
      ["Files", item.files?.join(", ")],
      ["Link", item.link],
      ["Subtasks", others(details.children)],
      ["Workflow", stages.join(" → ")],
    ]),
    ...within.map((above) =>
      part(
        above.id,
        `its ${above.kind === "task" ? "parent" : above.kind}`,
        `## ${above.kind === "task" ? "Parent task" : capitalize(above.kind)}`,
        [
          ["Name", `${above.title}${describeWork(above) && ` (${describeWork(above)})`}`],
          ["Description", above.description],
          ["Requirements", above.requirements],
          ["Overview", above.overview],
          ["Tech stack", above.techStack?.join(", ")],
        ],
      ),
    ),
    part(DEFAULT_PROJECT_ID, "the workspace", "## Workspace", [[oneLine(name ?? ""), description]]),
    part(item.id, "its plan", "## Plan", plan ? [[describeActivity(plan), plan.text]] : []),
    part(
      item.id,
      "its recent activity",
      "## Recent activity, newest first",
      shown
        .filter((each, place) => place >= shown.length - RECENT || each === objection)
        .reverse()
        .map((each) => [
          each.time.slice(0, 10),
          describeActivity(each) +
            (each.text && each.event !== "plan" ? `: ${oneLine(each.text, each === objection ? Infinity : 600)}` : ""),
        ]),
    ),
  ];
  return parts.filter(({ lines }) => lines.length > 0);
}

/** With `longest`, each text is cut to that many characters. */
export function renderPart({ heading, lines }: Part, longest = Infinity): string {
  const items = lines.map(([label, text]) => {
    const shown = text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
    return listItem(toCompactMarkdown(`${label}: ${shown}`));
  });
  return `${heading}\n${items.join("")}\n`;
}
