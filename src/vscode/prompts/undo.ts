import { reportErrors, type Services } from "../workspace/feature";
import type { Root } from "../workspace/root";
import { withoutLinks } from "./escape";
import { prompts } from "./prompts";

/** Says what was deleted, with a button that brings it back. */
export function offerUndo({ log }: Services, root: Root, id: string, name: string): void {
  void reportErrors(log, async () => {
    if (await prompts.inform(`Deleted “${withoutLinks(name, 60)}”`, "Undo")) await root.call("restore", { ids: [id] });
  });
}
