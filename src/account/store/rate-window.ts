import { RATE_WINDOW_MS } from "../rate-limit.ts";
import type { RateGrant } from "../rpc.ts";

const STORAGE_KEY = "v1/rate";

/** Requests granted within one second, and when they stop counting. */
type Batch = { count: number; expiresAt: number };

/** Grants up to `wanted` requests, and never more than `limit` in any minute. */
export function takeRate(kv: SyncKvStorage, limit: number, wanted: number): RateGrant {
  const now = Date.now();
  const batches = (kv.get<Batch[]>(STORAGE_KEY) ?? []).filter(({ expiresAt }) => expiresAt > now);
  let free = batches.reduce((left, { count }) => left - count, limit);
  if (free <= 0) {
    const freeing = batches.find(({ count }) => {
      free += count;
      return free > 0;
    });
    return { granted: 0, remaining: 0, waitMs: (freeing as Batch).expiresAt - now };
  }
  const granted = Math.min(wanted, free);
  const expiresAt = now + RATE_WINDOW_MS;
  const isSameSecond = Math.floor((batches.at(-1)?.expiresAt ?? 0) / 1000) === Math.floor(expiresAt / 1000);
  const earlier = (isSameSecond && batches.pop()?.count) || 0;
  kv.put(STORAGE_KEY, [...batches, { count: earlier + granted, expiresAt }]);
  return { granted, remaining: free - granted, waitMs: 0 };
}
