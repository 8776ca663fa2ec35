import type * as z from "zod";
import { HoldfastError } from "../../base/errors";
import { validate } from "../../base/validate";
import { type Ports, writingAs } from "../../ports/workspace";
import { detailsSchema } from "../memories/details";

const byAgentSchema = detailsSchema.pick({ agent: true, thread: true });

export type ByAgent = z.input<typeof byAgentSchema>;

/** The workspace with the agent as its writer, if an agent is writing and may. */
export function agentOf<Given extends Ports<"writer" | "agentWrites">>(
  workspace: Given,
  input: ByAgent,
): Given | undefined {
  const { agent, thread } = validate(byAgentSchema, input);
  if (agent === undefined) return undefined;
  if (workspace.agentWrites() === "off") {
    throw new HoldfastError("restricted", "The user has set agentWrites to off, so agents can only read.");
  }
  return writingAs(workspace, { kind: "agent", agent, thread });
}
