import { z } from "zod";
import { STEP_ACTIONS } from "./verbs.ts";

export const planInfo = z.object({
  id: z.string().describe("As in an act's provenance.planId"),
  page: z.string().describe("Where it starts, with * in place of a record's id"),
  variables: z.array(z.string()).describe("The names that its instruction uses"),
  steps: z.array(z.object({ action: z.enum(STEP_ACTIONS), role: z.string().optional(), name: z.string().optional() })),
  credential_ids: z.array(z.string()).describe("Of the session that it was made in"),
  created_at: z.iso.datetime(),
  expires_at: z.iso.datetime(),
});
export type PlanInfo = z.output<typeof planInfo>;

export const planList = z.object({ plans: z.array(planInfo), has_more: z.boolean() });
