import type { WorkRecord } from "../../core/model/fold/work-record";
import { DEFAULT_PROJECT_ID } from "../../core/model/memories/vocabulary";
import type { Database } from "./database";

/** Keeps an item's record. Returns whether it is one, or was, so that `writeWorkRows` must follow. */
export function writeWorkRecord(database: Database, id: string, record?: WorkRecord): boolean {
  const was = database.numbers("DELETE FROM work_records WHERE id = ? RETURNING 1", id).length > 0;
  if (record)
    database.run(
      "INSERT INTO work_records VALUES (?, ?, ?, ?, ?, ?)",
      id,
      Number(record.deletions.length > 0),
      ...[record.kind, record.fields.parent, JSON.stringify(record.dependsOn)],
      JSON.stringify(record),
    );
  return was || record !== undefined;
}

export function selectWork(database: Database, condition: string, ...parameters: string[]): WorkRecord[] {
  return database
    .texts(`SELECT json FROM work_records WHERE ${condition} ORDER BY id`, ...parameters)
    .map((json) => JSON.parse(json) as WorkRecord);
}

/**
 * Fills the tables that people query from the records. Only the changed tasks are written again, but each task's
 * project and milestone depend on others, so those are recomputed for all. An item whose parent has gone belongs to the
 * workspace.
 */
export function writeWorkRows(database: Database, changed: string[]): void {
  const field = (name: string) => `json ->> '$.fields.${name}'`;
  const ofKind = (kind: string) => `FROM work_records record WHERE NOT deleted AND kind = '${kind}'`;
  const isPrivate = "json ->> 'journal' = 'personal'";
  const parentIn = (table: string) => `(SELECT id FROM ${table} WHERE id = record.parent)`;
  const home = `'${DEFAULT_PROJECT_ID}'`;
  const gone = `id != ${home} AND id NOT IN (SELECT id FROM work_records WHERE NOT deleted)`;
  const isChanged = "record.id IN (SELECT value FROM json_each(?))";
  for (const sql of [
    `UPDATE tasks SET project_id = ${home}, milestone_id = NULL, parent_id = NULL`,
    `DELETE FROM tasks AS record WHERE ${isChanged}`,
    "DELETE FROM task_dependencies",
    "DELETE FROM milestones",
    // The cascade must not take memories, which have their own deletions.
    `UPDATE memory_items SET project_id = ${home} WHERE project_id IN (SELECT id FROM projects WHERE ${gone})`,
    `DELETE FROM projects WHERE ${gone}`,
    `UPDATE projects SET name = 'default', description = 'The whole workspace', overview = NULL,
       tech_stack_json = '[]', status = 'in_progress' WHERE id = ${home}`,
    `INSERT INTO projects SELECT id, ${field("name")}, ${field("description")}, json ->> 'createdAt', ${field("overview")},
       ${field("techStack")}, ${field("status")}, ${isPrivate} ${ofKind("project")}
     ON CONFLICT (id) DO UPDATE SET name = excluded.name, description = excluded.description, overview = excluded.overview,
       tech_stack_json = excluded.tech_stack_json, status = excluded.status, private = excluded.private`,
    "UPDATE memory_items SET project_id = for_project WHERE for_project IN (SELECT id FROM projects) AND project_id != for_project",
    `INSERT INTO milestones SELECT id, coalesce(${parentIn("projects")}, ${home}), ${field("name")}, ${field("description")},
       ${field("requirements")}, ${field("targetDate")}, ${field("status")}, ${isPrivate}, json ->> 'createdAt' ${ofKind("milestone")}`,
    `INSERT INTO tasks SELECT id, ${home}, NULL, NULL, ${field("name")}, ${field("description")}, ${field("status")},
       ${field("priority")}, ${field("workflow")}, ${field("stage")}, json -> 'files', ${field("link")}, ${isPrivate},
       json ->> 'createdAt', json ->> 'updatedAt' ${ofKind("task")} AND ${isChanged}`,
    `WITH RECURSIVE
       link (id, parent) AS MATERIALIZED (SELECT id, parent FROM work_records WHERE NOT deleted),
       above (id, ancestor) AS (SELECT id, parent FROM link UNION SELECT above.id, parent FROM above JOIN link ON link.id = ancestor),
       place AS (
         SELECT above.id, max(projects.id) AS project, max(milestones.id) AS milestone FROM above
         LEFT JOIN projects ON projects.id = ancestor LEFT JOIN milestones ON milestones.id = ancestor GROUP BY above.id)
     UPDATE tasks SET project_id = coalesce(project, ${home}), milestone_id = milestone,
       parent_id = (SELECT id FROM tasks parent WHERE parent.id = link.parent)
     FROM place JOIN link USING (id) WHERE tasks.id = place.id`,
    `INSERT INTO task_dependencies SELECT record.id, other.value FROM work_records record, json_each(depends_on_json) other
     WHERE record.id IN (SELECT id FROM tasks) AND other.value IN (SELECT id FROM tasks)`,
    `INSERT INTO task_activity SELECT record.id, entry.key, entry.value ->> 'event', entry.value ->> 'author', entry.value ->> 'agent',
       entry.value ->> 'time', entry.value ->> 'text', entry.value ->> 'stage', entry.value ->> 'memory',
       entry.value ->> 'draft' IS NOT NULL
     FROM work_records record, json_each(record.json, '$.activity') entry
     WHERE kind = 'task' AND NOT deleted AND ${isChanged}`,
  ])
    database.run(sql, ...(sql.includes(isChanged) ? [JSON.stringify(changed)] : []));
}
