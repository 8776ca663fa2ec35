import type { ChangeHeader, Entry } from "../changes/change";
import { MODULE_DEFAULTS, type ModuleFields } from "../modules/fields";
import { effectiveEntries, named, notUndone } from "./entries";
import { foldRegisters, type Registers } from "./registers";

export interface ModuleRecord extends Omit<Registers, "values"> {
  id: string;
  fields: ModuleFields;
  createdAt: string;
  updatedAt: string;
  deletions: ChangeHeader[];
}

export function foldModule(all: Entry[]): ModuleRecord | undefined {
  const entries = effectiveEntries(all);
  const creations = named(entries, "module.create");
  const [first] = creations;
  if (!first) return undefined;
  const { values, ...registers } = foldRegisters(
    [...creations, ...named(entries, "module.update")].map(({ change, operation }) => ({
      change,
      values: operation.set,
      replaces: operation.op === "module.update" ? (operation.replaces ?? {}) : undefined,
    })),
  );
  return {
    id: first.operation.id,
    fields: { ...MODULE_DEFAULTS, name: first.operation.set.name, ...values },
    ...registers,
    createdAt: first.change.time,
    updatedAt: (entries.at(-1) ?? first).change.time,
    deletions: notUndone(named(entries, "module.delete"), named(entries, "module.restore")).map(({ change }) => change),
  };
}
