import { count } from "../../core/base/text/plain";
import type { PlannedSection, SlimPlan, SlimRequest } from "../../core/features/slim/plan";
import { describeChoice, describeEffect } from "../../core/render/slim";
import { withoutIcons, withoutLinks } from "../prompts/escape";
import { whileReading } from "../prompts/progress";
import { prompts } from "../prompts/prompts";
import { proposedDiffs } from "../prompts/proposed-diff";
import { offerToUndo } from "../prompts/undo";
import { logError } from "../workspace/log";
import type { Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { commandInRoot } from "../workspace/targets";

type Choices = NonNullable<SlimRequest["choices"]>;

const OPEN = { ignoreFocusOut: true, matchOnDetail: true };

export function startSlim(services: Services): void {
  const showingDiff = proposedDiffs(services, "holdfast-slim");
  commandInRoot(services, "slim", async (root) => {
    const request = await chooseFile(root);
    if (!request) return;
    const planWith = (choices: Choices) =>
      whileReading("Planning", (job) => root.follow(job, "planSlim", { ...request, choices }));
    let choices: Choices = [];
    for (let plan = await planWith(choices); ; plan = await planWith(choices)) {
      const [change] = plan.changes;
      const ask = () => askAbout(plan, request.undo);
      const answer = await (change ? showingDiff(change, ask) : ask());
      if (!answer) return;
      if (answer === "write") {
        const done = await root.call("slim", { ...request, choices, version: plan.version });
        const message = withoutLinks(describeEffect(done));
        if (request.undo) void prompts.inform(message);
        else offerToUndo(services, message, () => root.call("slim", { ...request, undo: true }));
        return;
      }
      const check = (some: Choices) =>
        root.call("planSlim", { ...request, choices: some }).then(
          () => undefined,
          (error: unknown) => logError(services.log, error),
        );
      const choice = await chooseFor(answer, check);
      if (choice) choices = [...choices, choice];
    }
  });
}

async function chooseFile(root: Root): Promise<SlimRequest | undefined> {
  const { files } = await whileReading("Reading rule files", (job) => root.follow(job, "ruleCosts", {}));
  const items = files.flatMap(({ path, tokens, saving, isSlimmed }) => [
    {
      label: `$(file) ${withoutIcons(path)}`,
      description: `${count(tokens, "token")}, of which ${saving > 0 ? count(saving, "token") : "none"} can go`,
      request: { file: `./${path}` },
    },
    ...(isSlimmed
      ? [
          {
            label: `$(discard) Put back the sections of ${withoutIcons(path)}`,
            request: { file: `./${path}`, undo: true },
          },
        ]
      : []),
  ]);
  if (items.length === 0) void prompts.inform("No rule file here is loaded in every conversation.");
  const picked = items.length > 1 ? await prompts.pick(items, { placeHolder: "Slim which rule file?" }) : items[0];
  return picked?.request;
}

/** The plan, with the sections that move first. Picking one changes it. */
async function askAbout(plan: SlimPlan, isUndo = false): Promise<PlannedSection | "write" | undefined> {
  const write = {
    label: `$(check) ${isUndo ? "Put them back" : "Slim it"}`,
    detail: withoutIcons(describeEffect(plan)),
    answer: "write" as const,
  };
  const rows = plan.sections
    .filter(({ isFixed }) => !isFixed)
    .sort((a, b) => Number(b.moves) - Number(a.moves))
    .map((section) => ({
      label: `$(${section.moves ? "arrow-right" : "pin"}) ${withoutIcons(section.title)}`,
      description: count(section.tokens, "token"),
      detail: withoutIcons(`${section.moves ? "Moves, " : "It "}${describeChoice(section)}`),
      answer: section,
    }));
  const title = withoutIcons(plan.changes.length > 0 ? plan.file : describeEffect(plan));
  const placeHolder = isUndo ? "Nothing is written yet" : "Pick a section to change it. Nothing is written yet.";
  const items = [...(plan.changes.length > 0 ? [write] : []), ...rows];
  return (await prompts.pick<(typeof items)[number]>(items, { title, placeHolder, ...OPEN }))?.answer;
}

async function chooseFor(
  { number, title, scope }: PlannedSection,
  check: (choices: Choices) => Promise<string | undefined>,
): Promise<Choices[number] | undefined> {
  const choiceOf = (text: string) => ({
    section: String(number),
    moves: text.trim() !== "",
    scope: text.trim() ? [text] : [],
  });
  const text = await prompts.input({
    title: withoutIcons(title),
    prompt: `The folders, files or globs to move it for, with commas between them. With an empty box it stays in the file.`,
    value: scope.join(", "),
    ignoreFocusOut: true,
    validateInput: (typed) => (typed.trim() ? check([choiceOf(typed)]) : undefined),
  });
  return text === undefined ? undefined : choiceOf(text);
}
