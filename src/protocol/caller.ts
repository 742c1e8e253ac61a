import { TillerError } from "./errors.ts";
import type { GateRisk } from "./session.ts";

export const SCOPES = ["read", "execute", "inference", "vault", "manage", "admin"] as const;
export type Scope = (typeof SCOPES)[number];

/** Who is asking. It travels with every call into a Durable Object. */
export interface Caller {
  accountId: string;
  keyId: string;
  scopes: readonly Scope[];
  /** The only credentials that this key may use; null for all of the account's. */
  credentialIds: readonly string[] | null;
  requestId: string;
  /** Of the URL that the service was called at. */
  origin?: string;
  idempotencyKey?: string;
  /** Set when a run makes the call. */
  runId?: string;
  /** Set when an MCP client makes the call. The risks are those that the server's URL lifts. */
  mcp?: { allowRisks: readonly GateRisk[] };
}

/** Whose things are being looked for, and through which key's limits. */
export type Viewer = Pick<Caller, "accountId" | "credentialIds">;

/** A signed-in session, and whatever came of it, is as good as the credentials behind it. A key needs them all. */
export function mayReach(allowed: Caller["credentialIds"], behind: readonly string[] = []): boolean {
  return !allowed || behind.every((id) => allowed.includes(id));
}

export function unionOf(...lists: (readonly string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))];
}

export function requireScope(caller: Caller, scope: Scope): void {
  if (caller.scopes.includes(scope)) return;
  throw new TillerError("forbidden", `This key lacks the "${scope}" scope. Use a key that has it.`, { scope });
}
