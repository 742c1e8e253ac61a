// What a session object and its account object tell each other.
import { TillerError } from "../protocol/errors.ts";
import type { BrowserInfo } from "../protocol/session.ts";
import type { DailyTallies } from "./tally.ts";

/** A session that stays silent this long, three heartbeats, loses its slot, its profile and its block of quota. */
export const LEASE_MS = 60_000;

export interface SessionReport {
  info: BrowserInfo;
  /** Everything since the session opened, so that a report may be lost or repeated. */
  days: DailyTallies;
  month: string;
  /** Calls under way on the previous block of quota. The rest of that block is given back. */
  callsInFlight: number;
  /** A call is waiting, so it takes the last request of the month if need be. */
  needsQuota: boolean;
}

export interface QuotaBlock {
  month: string;
  /** The session may go on until its count of this month's requests reaches this. Infinity without a quota. */
  ceiling: number;
}

export function quotaExceeded(): TillerError {
  const message =
    "This account has used its monthly_requests. Wait for the next UTC month, or ask the operator for more.";
  return new TillerError("quota_exceeded", message, { limit: "monthly_requests" });
}
