import { HoldfastError } from "../../core/base/errors";
import type { Module } from "../../core/features/modules/modules";
import { countMemories } from "../../core/base/text/plain";
import { offersForActiveFile } from "../memories/anchor-offers";
import { writeOrAskAboutSecret, pickAnchors } from "../memories/prompts";
import { withoutIcons } from "../prompts/escape";
import { prompts, showSuccess } from "../prompts/prompts";
import { command, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { changeMemory, commandInRoot, fieldOf } from "../workspace/targets";
import { editModule } from "./edit";

export function startModuleCommands(services: Services): void {
  commandInRoot(services, "createModule", (root) => createModule(services, root));
  commandInRoot(services, "editModule", async (root, argument) => {
    const id = fieldOf(argument, "moduleId");
    const module = id === undefined ? await pickModule(root) : (await root.call("getModule", { module: id })).module;
    if (module) await editModule(root, module);
  });
  commandInRoot(services, "unpin", (root, argument) => root.call("unpinMemory", pinOf(argument)));
  commandInRoot(services, "moveUp", (root, argument) => move(root, argument, -1));
  commandInRoot(services, "moveDown", (root, argument) => move(root, argument, 1));
  command(services, "pin", (argument) =>
    changeMemory(services, argument, "Which memory do you want to pin?", async ({ root, memory }) => {
      const module = await pickModule(root, () => createModule(services, root));
      if (!module) return;
      await root.call("pinMemory", { module: module.id, id: memory.id });
      showSuccess(`Pinned to ${withoutIcons(module.name)}`);
    }),
  );
}

async function createModule(services: Services, root: Root): Promise<Module | undefined> {
  const title = "Create Module";
  const name = await prompts.input({
    title,
    prompt: "A module brings a group of memories to an area of the code. What is its name?",
    ignoreFocusOut: true,
  });
  if (!name?.trim()) return undefined;
  const offers = await offersForActiveFile(services, root, false);
  const byName = { label: "$(circle-slash) No files", description: "on only when asked for by name", anchors: [] };
  const filePatterns = await pickAnchors(root, title, [...offers.reverse(), byName], true);
  const created =
    filePatterns &&
    (await writeOrAskAboutSecret((options) => root.call("addModule", { name, filePatterns, ...options })));
  if (created) showSuccess(`Created module ${withoutIcons(name)}`);
  return created?.module;
}

async function pickModule(root: Root, create?: () => Promise<Module | undefined>): Promise<Module | undefined> {
  const { modules } = await root.call("listModules", {});
  if (modules.length === 0 && !create)
    throw new HoldfastError("not-found", "There are no modules yet. Create one first.");
  const items = modules.map((module) => ({
    label: `$(package) ${withoutIcons(module.name)}`,
    description: withoutIcons(
      [`${countMemories(module.pins.length)} pinned`, ...(module.selectors.file_patterns ?? [])].join(" · "),
    ),
    choose: (): Promise<Module | undefined> => Promise.resolve(module),
  }));
  if (create) items.push({ label: "$(add) New module…", description: "", choose: create });
  return (await prompts.pick(items, { placeHolder: "Which module?" }))?.choose();
}

async function move(root: Root, argument: unknown, step: number): Promise<void> {
  const pin = pinOf(argument);
  const { pins } = (await root.call("getModule", pin)).module;
  await root.call("pinMemory", { ...pin, position: Math.max(1, pins.indexOf(pin.id) + 1 + step) });
}

function pinOf(argument: unknown): { module: string; id: string } {
  const [module, id] = [fieldOf(argument, "moduleId"), fieldOf(argument, "memoryId")];
  if (module && id) return { module, id };
  throw new HoldfastError("invalid", "Use this on a pinned memory in All Memories, grouped by module.");
}
