import { z } from "zod";
import { identifier } from "./input.ts";

const tierModel = z.object({
  model: z.string().nullable().describe("null when the tier has none, or its settings are faulty"),
  fault: z.string().optional().describe("What is wrong with its settings"),
});

export const diagnostics = z.object({
  local: z.boolean().describe("Served by npm start"),
  allow_private_network: z.boolean(),
  redis: z
    .object({ ok: z.boolean(), round_trip_ms: z.number() })
    .nullable()
    .describe("A value written and read back just now; null without Redis"),
  performance: tierModel,
  sovereign: tierModel,
});
export type Diagnostics = z.output<typeof diagnostics>;

export const restartRequest = z.strictObject({ session_id: identifier.describe("One of the operator's own") });
