import * as z from "zod";
import { idSchema, nameSchema, oneOf, prioritySchema, textSchema } from "../memories/fields";

export const WORK_KINDS = ["project", "milestone", "task"] as const;
export const WORK_STATUSES = ["todo", "in_progress", "on_hold", "done", "cancelled"] as const;
export type WorkKind = (typeof WORK_KINDS)[number];

export const longTextSchema = textSchema(10_000);

/** Each kind uses some of these. `name` is a task's title. */
export const workFieldsSchema = z.object({
  name: nameSchema,
  description: longTextSchema,
  status: oneOf(WORK_STATUSES),
  /** The project, milestone or task that it is part of. Null is the workspace. */
  parent: idSchema.nullable(),
  overview: longTextSchema,
  techStack: z.array(nameSchema).max(50),
  requirements: longTextSchema,
  targetDate: z.iso.date("must be a date such as 2026-03-31").nullable(),
  priority: prioritySchema,
  workflow: nameSchema,
  stage: nameSchema,
  link: textSchema(2000)
    .regex(/^https?:\/\/\S+$/, "must be an http or https address")
    .nullable(),
});

export type WorkFields = z.output<typeof workFieldsSchema>;

export const WORK_DEFAULTS: Omit<WorkFields, "name"> = {
  description: "",
  status: "todo",
  parent: null,
  overview: "",
  techStack: [],
  requirements: "",
  targetDate: null,
  priority: "normal",
  workflow: "default",
  stage: "",
  link: null,
};

export const FIELDS_OF: Record<WorkKind, (keyof WorkFields)[]> = {
  project: ["name", "description", "overview", "techStack", "status"],
  milestone: ["name", "description", "requirements", "targetDate", "status", "parent"],
  task: ["name", "description", "status", "priority", "stage", "workflow", "link", "parent"],
};

/** One line of a task's feed. */
export const logSchema = z.object({
  event: z.enum(["note", "plan", "advance", "approve", "return", "memory"]),
  text: longTextSchema.optional(),
  /** Where a move took the task. */
  stage: nameSchema.optional(),
  status: workFieldsSchema.shape.status.optional(),
  memory: idSchema.optional(),
});

export type Log = z.output<typeof logSchema>;
