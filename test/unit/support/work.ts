import type { Project } from "./project";

export const AGENT = ["--agent", "robot"];

/** The task that a `holdfast task` command prints. */
export async function task(project: Project, ...args) {
  return (await project.run("task", ...args)).task;
}

/** "Ada note: Text" for each entry, oldest first. */
export async function feed(project: Project, id) {
  const { activity } = await project.run("task", "show", id);
  return activity.map(({ author, agent, event, text, content }) =>
    [`${agent ?? author} ${event}`, text ?? content].filter(Boolean).join(": "),
  );
}

/** Payments > Beta > Refunds. */
export async function addRefunds(project: Project, ...options) {
  await project.run("project", "add", "Payments", "--overview", "Ports and adapters.", "--tech-stack", "Node, SQL");
  await project.run("milestone", "add", "Beta", "--project", "payments", "--requirements", "Money goes back.");
  return task(project, "add", "Refunds", "--milestone", "beta", ...options);
}
