import { z } from "zod";
import { TIERS } from "./session.ts";

/** How a verb's answer came about. Every figure is counted, never estimated. */
export const provenance = z.object({
  planCacheHit: z.boolean(),
  planId: z.string().optional().describe("Of the saved plan that an act followed or made; see /v1/plans"),
  healApplied: z.boolean(),
  inferenceCalls: z.int().describe("Requests that a model worked on, repairs included"),
  tier: z.enum(TIERS).nullable().describe("Null when no model ran"),
  world: z.enum(["extension", "cdp"]).describe("cdp when the protocol fallback had to help the isolated world"),
  requestId: z.string(),
  durationMs: z.number(),
  inputTokens: z.int().describe("As the model's server reported them"),
  outputTokens: z.int(),
});
export type Provenance = z.output<typeof provenance>;
