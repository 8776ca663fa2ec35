import { localTime, oneLine } from "../core/base/text/plain";
import { describeActivity, describeWork } from "../core/features/work/describe";
import type { Detailed, Work } from "../core/features/work/present";
import { shortId } from "../core/model/memories/vocabulary";
import { indent } from "../core/render/terminal/memory";

export function renderWork(work: Work): string {
  const facts = [work.current && "current", describeWork(work)].filter(Boolean).join(", ");
  return `${shortId(work.id)}  ${work.kind === "task" ? "" : `${work.kind} `}${oneLine(work.title)}${facts && `  [${facts}]`}`;
}

export function renderWorkTree(items: Work[]): string {
  const ids = new Set(items.map(({ id }) => id));
  const branch = (work: Work): string =>
    [renderWork(work), ...items.filter(({ parent }) => parent === work.id).map((child) => indent(branch(child)))].join(
      "\n",
    );
  return items
    .filter(({ parent }) => !ids.has(parent ?? ""))
    .map(branch)
    .join("\n");
}

export function renderDetails({ item, within, children, dependencies, plan, activity }: Detailed): string {
  const sections: [string, string | null | undefined][] = [
    ["Now", item.guidance],
    ["Description", item.description],
    ["Overview", item.overview],
    ["Tech stack", item.techStack?.join(", ")],
    ["Requirements", item.requirements],
    ["Files", item.files?.join("\n")],
    ["Link", item.link],
    ["Part of", within.map(renderWork).join("\n")],
    ["Depends on", dependencies.map(renderWork).join("\n")],
    ["Holds", children.map(renderWork).join("\n")],
    ["Plan", plan?.text],
    [
      "Activity",
      activity
        .map((each) => {
          const text = each === plan ? undefined : (each.text ?? each.content);
          return `${localTime(each.time)}  ${describeActivity(each)}${text ? `\n${indent(text)}` : ""}`;
        })
        .join("\n"),
    ],
  ];
  return [renderWork(item), ...sections.flatMap(([name, text]) => (text ? [`${name}\n${indent(text)}`] : []))].join(
    "\n\n",
  );
}
