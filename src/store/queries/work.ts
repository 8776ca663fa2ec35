import { cached } from "../../core/base/cache";
import type { WorkRecord } from "../../core/model/fold/work-record";
import type { WorkItems } from "../../core/ports/store";
import { selectWork } from "../sql/work-rows";
import type { SqlState } from "./state";

export function workItems(state: SqlState): WorkItems {
  const live = new WeakMap<object, WorkRecord[]>();
  return {
    get: (id) => selectWork(state.database, "id = ?", id)[0],
    all: () => [...cached(live, state.revision, () => selectWork(state.database, "NOT deleted"))],
    deleted: () => selectWork(state.database, "deleted"),
  };
}
