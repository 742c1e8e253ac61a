import { LEASE_MS } from "../account/lease.ts";
import { addTally, type DailyTallies, type Tally } from "../account/tally.ts";
import type { BrowserInfo } from "../protocol/session.ts";
import { dayOf } from "../protocol/usage.ts";

const STORAGE_KEY = "tenancy/v1/meter";
const DAY_MS = 86_400_000;
/** Word of a lost answer comes at once, so few calls are counted in between. */
const RECEIPTS_KEPT = 32;

export interface Reading {
  info: BrowserInfo;
  days: DailyTallies;
  /** Browser time has been counted up to here, in epoch milliseconds. */
  timedUntil: number;
  /** The latest requests that were counted. */
  receipts: { callId: string; day: string }[];
}

/** One session's usage. Each count is stored before the call's answer can leave the object. */
export class Meter {
  readonly #kv: SyncKvStorage;
  /** As it is stored. */
  reading: Reading | undefined;

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
    this.reading = kv.get(STORAGE_KEY);
  }

  #store(reading: Reading): void {
    this.reading = reading;
    this.#kv.put(STORAGE_KEY, reading);
  }

  start(info: BrowserInfo): void {
    this.#store({ info: { ...info }, days: {}, timedUntil: Date.parse(info.created_at), receipts: [] });
  }

  discard(): void {
    this.reading = undefined;
    this.#kv.delete(STORAGE_KEY);
  }

  count(used: Partial<Tally>, day: string = dayOf(Date.now())): void {
    const { reading } = this;
    if (reading) this.#add(reading, used, day);
  }

  countRequest(callId: string): void {
    const { reading } = this;
    if (!reading) return;
    const day = dayOf(Date.now());
    reading.receipts = [...reading.receipts, { callId, day }].slice(-RECEIPTS_KEPT);
    this.#add(reading, { requests: 1 }, day);
  }

  /** False if this call was not counted, or has been refunded already. */
  refund(callId: string): boolean {
    const { reading } = this;
    const receipt = reading?.receipts.find((candidate) => candidate.callId === callId);
    if (!reading || !receipt) return false;
    reading.receipts = reading.receipts.filter((other) => other !== receipt);
    this.#add(reading, { refunds: 1 }, receipt.day);
    return true;
  }

  #add(reading: Reading, used: Partial<Tally>, day: string): void {
    reading.days[day] = addTally(reading.days[day], used);
    this.#store(reading);
  }

  /** Counts browser time up to now, or up to the session's end. Of an outage, one lease at most is counted. */
  advance(info: BrowserInfo): void {
    const { reading } = this;
    if (!reading || reading.info.status === "closed") return;
    const until = Math.min(info.closed_at ? Date.parse(info.closed_at) : Date.now(), Date.parse(info.expires_at));
    this.#store({ ...reading, info: { ...info }, timedUntil: Math.max(until, reading.timedUntil) });
    const end = Math.min(until, reading.timedUntil + LEASE_MS);
    for (let from = reading.timedUntil; from < end; ) {
      const to = Math.min(end, from - (from % DAY_MS) + DAY_MS);
      this.count({ browserMs: to - from }, dayOf(from));
      from = to;
    }
  }
}
