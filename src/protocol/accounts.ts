import { z } from "zod";
import { SCOPES } from "./caller.ts";
import { choice, identifier } from "./input.ts";

const name = z.string().trim().min(1).max(100);

const accountLimits = z.strictObject({
  max_sessions: z.int().min(0).nullable().describe("Sessions open at once; null for no limit"),
  requests_per_minute: z.int().min(1).nullable().describe("Calls of any kind but DELETE; null for no limit"),
  monthly_requests: z.int().min(0).nullable().describe("Metered requests in a UTC month; null for no limit"),
  retention_days: z
    .number()
    .positive()
    .max(36_500)
    .nullable()
    .describe("How long ended runs and their files are kept; null for ever"),
  storage_bytes: z.int().min(0).nullable().describe("What all files together may hold; null for no limit"),
});
export type AccountLimits = z.output<typeof accountLimits>;

export type StorageLimits = Pick<AccountLimits, "retention_days" | "storage_bytes">;

export const newAccount = z.strictObject({ name, limits: accountLimits.partial().optional() });
export type NewAccount = z.output<typeof newAccount>;

export const accountChange = newAccount.partial().extend({
  suspended: z.boolean().optional().describe("While true, every key of the account is refused"),
});
export type AccountChange = z.output<typeof accountChange>;

export const accountEntry = z.object({ id: z.string(), name: z.string(), created_at: z.iso.datetime() });
export type AccountEntry = z.output<typeof accountEntry>;

export const accountInfo = accountEntry.extend({
  created_at: z.iso.datetime().optional().describe("Absent for the default account"),
  limits: accountLimits,
  suspended: z.boolean(),
});
export type AccountInfo = z.output<typeof accountInfo>;

export const newKey = z.strictObject({
  name,
  scopes: z
    .array(choice(SCOPES))
    .min(1, "list at least one scope")
    .max(32)
    .transform((scopes) => [...new Set(scopes)]),
  credential_ids: z.array(identifier).max(100).nullish().describe("The only credentials that the key may use"),
});
export type NewKey = z.output<typeof newKey>;

export const keyInfo = z.object({
  id: z.string(),
  name: z.string(),
  scopes: z.array(z.enum(SCOPES)),
  credential_ids: z.array(z.string()).nullable().describe("null for all of the account's"),
  created_at: z.iso.datetime(),
});
export type KeyInfo = z.output<typeof keyInfo>;

export const issuedKey = keyInfo.extend({ key: z.string().describe("Shown only in this answer") });
export type IssuedKey = z.output<typeof issuedKey>;

/** The scopes that MCP's tools use. */
export const GRANT_SCOPES = ["read", "execute", "inference"] as const;
export type GrantScope = (typeof GRANT_SCOPES)[number];

export const grantInfo = z.object({
  id: z.string(),
  client_name: z.string().describe("What the MCP client calls itself; nobody has verified it"),
  redirect_uri: z.string().describe("Where the access was sent"),
  key_id: z.string().describe("The key that signed in. The grant ends with it"),
  scopes: z.array(z.enum(GRANT_SCOPES)),
  created_at: z.iso.datetime(),
  expires_at: z.iso.datetime().nullable().describe("Moves on while it is used; null until the client takes it up"),
});
export type GrantInfo = z.output<typeof grantInfo>;
