import type { AccountLimits } from "../../protocol/accounts.ts";
import { TillerError } from "../../protocol/errors.ts";
import type { BrowserInfo } from "../../protocol/session.ts";
import { monthOf } from "../../protocol/usage.ts";
import { toProfileId } from "../../protocol/vault.ts";
import { LEASE_MS, type QuotaBlock, quotaExceeded, type SessionReport } from "../lease.ts";
import { addTally, type DailyTallies, requestsIn, type Tally, tallyGain } from "../tally.ts";
import { Leases } from "./leases.ts";
import { newestFirst, Records } from "./records.ts";

const MAX_BLOCK = 500;
/** All blocks together are about this part of what is left, so that little lies idle as the quota runs out. */
const LEASED_PART = 1 / 50;

function leaseEnd({ status, closed_at, expires_at }: BrowserInfo): number {
  if (status === "closed") return closed_at ? Date.parse(closed_at) : Date.now();
  return Math.min(Date.now() + LEASE_MS, Date.parse(expires_at));
}

/** An account's sessions and what they have used. Every method is synchronous, and so is one transaction. */
export class Ledger {
  readonly #leases: Leases;
  readonly #days: Records<Tally>;

  constructor(storage: DurableObjectStorage) {
    this.#leases = new Leases(storage.sql);
    this.#days = new Records(storage, "v1/usage");
  }

  admit(limits: AccountLimits, info: BrowserInfo, profile: string | undefined, needsProfileAlone: boolean): QuotaBlock {
    const month = monthOf(Date.now());
    const profileId = profile === undefined ? null : toProfileId(profile);
    const others = this.#leases.heldBesides(info.id, profileId);
    this.requireQuota(limits, info.id);
    if (limits.max_sessions !== null && others.sessions >= limits.max_sessions) {
      const message = `This account is at its max_sessions, ${limits.max_sessions}. Close a session, or wait for one to end.`;
      throw new TillerError("capacity", message, { limit: "max_sessions", retry_after: 5 });
    }
    if (needsProfileAlone && others.onProfile > 0) {
      throw new TillerError("conflict", "Another session is using this profile. Wait for it to close.");
    }
    this.#leases.prune();
    const reserved = this.#block(limits, month, info.id, 0, false);
    this.#leases.put({ info, days: {}, profileId, reserved: reserved ?? 0, endsAt: leaseEnd(info) });
    return { month, ceiling: reserved ?? Number.POSITIVE_INFINITY };
  }

  /** Adds what is new in the report, renews the session's lease and replaces its block of quota. */
  report(limits: AccountLimits, report: SessionReport): QuotaBlock {
    const { month, callsInFlight, needsQuota } = report;
    const lease = this.#leases.get(report.info.id);
    const days = { ...lease?.days };
    for (const [day, tally] of Object.entries(report.days)) {
      const gain = tallyGain(days[day], tally);
      if (!Object.values(gain).some(Boolean)) continue;
      days[day] = addTally(days[day], gain);
      this.#days.put(day, addTally(this.#days.get(day), gain));
    }
    const info = lease?.info.status === "closed" ? lease.info : report.info;
    const reserved = this.#block(limits, month, info.id, callsInFlight, needsQuota);
    this.#leases.put({
      info,
      days,
      profileId: lease?.profileId ?? null,
      reserved: reserved ?? 0,
      endsAt: leaseEnd(info),
    });
    return { month, ceiling: requestsIn(days, month) + (reserved ?? Number.POSITIVE_INFINITY) };
  }

  /** Throws if every request of the month is used, or set aside for other sessions. */
  requireQuota(limits: AccountLimits, sessionId = ""): void {
    if (this.#quotaLeft(limits, monthOf(Date.now())) <= this.#leases.heldBesides(sessionId).reserved)
      throw quotaExceeded();
  }

  storedSessionIds(): string[] {
    return this.#leases.storedIds();
  }

  holdersBesides(sessionId: string): string[] {
    return this.#leases.holdersBesides(sessionId);
  }

  forget(sessionId: string): void {
    this.#leases.delete(sessionId);
  }

  sessions(): BrowserInfo[] {
    return newestFirst(this.#leases.list());
  }

  usage(from: string, to: string): DailyTallies {
    return this.#days.between(from, to);
  }

  #quotaLeft({ monthly_requests }: AccountLimits, month: string): number {
    if (monthly_requests === null) return Number.POSITIVE_INFINITY;
    return monthly_requests - requestsIn(this.usage(`${month}-01`, `${month}-31`), month);
  }

  /** How many requests to set aside for the session, its calls in flight included. Undefined without a quota. */
  #block(limits: AccountLimits, month: string, id: string, inFlight: number, isNeeded: boolean): number | undefined {
    if (limits.monthly_requests === null) return undefined;
    const left = this.#quotaLeft(limits, month);
    const others = this.#leases.heldBesides(id);
    const share = Math.min(MAX_BLOCK, Math.floor((left * LEASED_PART) / (others.sessions + 1)));
    const free = Math.max(0, left - others.reserved - inFlight);
    return inFlight + Math.min(free, Math.max(share, Number(isNeeded)));
  }
}
