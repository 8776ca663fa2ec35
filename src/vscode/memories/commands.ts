import { oneLine } from "../../core/base/text/plain";
import { staleAnchors } from "../../core/read/memories/describe";
import { startGuardCommands } from "../guards/commands";
import { prompts, showSuccess } from "../prompts/prompts";
import { offerUndo } from "../prompts/undo";
import { approve, startProposalCommands } from "../review/proposals";
import { startTaskCommands } from "../tasks/commands";
import { writeLongText } from "../tasks/text";
import { command, requireTrust, type Services } from "../workspace/feature";
import { changeMemory, commandInRoot, rootFor, type Target } from "../workspace/targets";
import { add, finishAdding } from "./add";
import { offersForActiveFile } from "./anchor-offers";
import { Drafts } from "./drafts";
import { applyUpdate, edit } from "./edit";
import { forget } from "./forget";
import { pickAnchors, writeOrAskAboutSecret } from "./prompts";
import { SourceEdits } from "./source-edits";
import { askReason, finishSuperseding, supersede } from "./supersede";

export function startMemoryCommands(services: Services): void {
  const sourceEdits = new SourceEdits(services);
  const drafts = new Drafts(services, async (purpose, text) => {
    requireTrust();
    const root = await rootFor(services, purpose);
    if (!root) return false;
    if (purpose.action === "add") return (await finishAdding(root, text, purpose.extras, purpose.offers)) === "done";
    const inFile =
      purpose.action === "edit" || purpose.action === "supersede"
        ? await sourceEdits.offer(root, purpose.memoryId, text)
        : undefined;
    if (inFile) return inFile === "done";
    if (purpose.action === "edit")
      return applyUpdate(root, purpose.memoryId, { content: text, basedOn: purpose.basedOn });
    if (purpose.action === "approve") return approve(root, [purpose.memoryId], text);
    if (purpose.action === "write") return writeLongText(root, purpose.workId, purpose.field, text);
    return (await finishSuperseding(root, purpose.memoryId, { content: text })) === "done";
  });
  const onMemory = (
    name: string,
    change: (target: Target) => Promise<void>,
    options?: Parameters<typeof changeMemory>[4],
  ) =>
    command(services, name, (argument) =>
      changeMemory(services, argument, `Which memory do you want to ${name}?`, change, options),
    );

  startProposalCommands(services, drafts);
  startTaskCommands(services, drafts);
  startGuardCommands(services, drafts);
  command(services, "add", (argument) => add(services, drafts, argument));
  command(services, "saveDraft", () => drafts.submitActive());
  onMemory("edit", (target) => edit(services, drafts, target));
  onMemory("supersede", (target) => supersede(services, drafts, sourceEdits, target));
  onMemory("verify", (target) => verify(services, target));
  onMemory(
    "promote",
    async ({ root, memory }) => {
      const { memories } = await root.call("promoteMemories", { ids: [memory.id] });
      showSuccess(`The memory is ${memories[0]?.status ?? "promoted"}`);
    },
    { only: ({ status }) => status !== "stable" },
  );
  onMemory("deprecate", async (target) => {
    if (!(await sourceEdits.offer(target.root, target.memory.id))) await deprecate(target);
  });
  onMemory("delete", (target) => remove(services, target), { includeSuperseded: true });
  onMemory("share", share, { onlyPrivate: true });
  commandInRoot(services, "forget", (root, argument) => forget(services, root, argument));
}

/** If the anchored code is missing, the user is asked for a new anchor. */
async function verify(services: Services, { root, memory }: Target): Promise<void> {
  let anchors: string[] | undefined;
  if (staleAnchors(memory).some(({ state }) => state === "missing")) {
    const nowhere = { label: "$(remove) Nowhere", description: "drop the missing anchor", anchors: [] };
    anchors = await pickAnchors(root, "Its code is missing. Where does it apply now?", [
      ...(await offersForActiveFile(services, root)),
      nowhere,
    ]);
    if (!anchors) return;
  }
  await root.call("verifyMemories", { ids: [memory.id], anchors });
  showSuccess(memory.expired ? "Memory renewed" : "Memory verified");
}

async function deprecate({ root, memory }: Target): Promise<void> {
  const reason = await askReason(`Deprecate: ${oneLine(memory.content, 60)}`, "Why does it no longer hold?");
  if (reason === undefined) return;
  if (
    await writeOrAskAboutSecret((options) => root.call("deprecateMemories", { ids: [memory.id], reason, ...options }))
  )
    showSuccess("Memory deprecated");
}

/** Deleting can be undone, so it offers that instead of asking first. */
async function remove(services: Services, { root, memory }: Target): Promise<void> {
  await root.call("deleteMemories", { ids: [memory.id] });
  offerUndo(services, root, memory.id, memory.content);
}

async function share({ root, memory }: Target): Promise<void> {
  const choice = await prompts.dialog(
    { severity: "information", text: "Share this memory with the team?", detail: oneLine(memory.content, 600) },
    "Share",
  );
  if (
    choice &&
    (await writeOrAskAboutSecret((options) => root.call("shareMemories", { ids: [memory.id], ...options })))
  )
    showSuccess("Memory shared");
}
