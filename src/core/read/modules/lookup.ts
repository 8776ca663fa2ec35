import { HoldfastError } from "../../base/errors";
import type { ModuleRecord } from "../../model/fold/module-record";
import { shortId } from "../../model/memories/vocabulary";
import type { Ports } from "../../ports/workspace";

/** By name, in any letter case, or by id. Two branches can each create a module of one name. */
export function findModule(workspace: Ports<"modules">, nameOrId: string): ModuleRecord {
  const modules = workspace.modules.all();
  const byName = modules.filter((module) => hasName(module, nameOrId));
  const start = nameOrId.trim().toLowerCase();
  const found = byName.length > 0 ? byName : modules.filter(({ id }) => start.length >= 4 && id.startsWith(start));
  if (found[0] && found.length === 1) return found[0];
  if (found.length > 1) {
    const ids = found.map(({ id }) => shortId(id)).join(", ");
    throw new HoldfastError("invalid", `More than one module is "${nameOrId}". Use an id: ${ids}.`);
  }
  const names = modules
    .slice(0, 10)
    .map(({ fields }) => fields.name)
    .join(", ");
  throw new HoldfastError("not-found", `No module is named "${nameOrId}".${names && ` There are: ${names}.`}`);
}

export function hasName(module: ModuleRecord, name: string): boolean {
  return module.fields.name.toLowerCase() === name.trim().normalize("NFC").toLowerCase();
}
