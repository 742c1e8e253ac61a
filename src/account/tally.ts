/** What was used on one day. Whole numbers that only grow, so that sums are exact in any order. */
export interface Tally {
  requests: number;
  /** Those of the requests whose answer was lost on its way out. */
  refunds?: number;
  browserMs: number;
  inferenceCalls: number;
  inputTokens: number;
  outputTokens: number;
}

/** By UTC date. */
export type DailyTallies = Record<string, Tally>;

export const EMPTY_TALLY: Tally = {
  requests: 0,
  refunds: 0,
  browserMs: 0,
  inferenceCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
};

export function addTally(base: Tally = EMPTY_TALLY, more: Partial<Tally>): Tally {
  return combine(base, more, (first, second) => first + second);
}

/** How far `latest` is ahead of `known`. A report that is repeated or late is ahead by nothing. */
export function tallyGain(known: Tally = EMPTY_TALLY, latest: Tally): Tally {
  return combine(known, latest, (before, now) => Math.max(0, now - before));
}

export function billedRequests({ requests, refunds = 0 }: Tally): number {
  return requests - refunds;
}

export function requestsIn(days: DailyTallies, month: string): number {
  return Object.entries(days).reduce(
    (sum, [day, tally]) => sum + (day.startsWith(month) ? billedRequests(tally) : 0),
    0,
  );
}

function combine(first: Tally, second: Partial<Tally>, operation: (first: number, second: number) => number): Tally {
  const names = Object.keys(EMPTY_TALLY) as (keyof Tally)[];
  return Object.fromEntries(
    names.map((name) => [name, operation(first[name] ?? 0, second[name] ?? 0)]),
  ) as unknown as Tally;
}
