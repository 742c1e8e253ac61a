import { TillerError } from "../protocol/errors.ts";
import { dayOf, type Quantities, quantities, type UsageQuery, type UsageReport } from "../protocol/usage.ts";
import { type EnvWith, setting } from "../runtime/env.ts";
import { askAccount } from "./stub.ts";
import { addTally, billedRequests, EMPTY_TALLY, type Tally } from "./tally.ts";

/** An example to start from, in US dollars. docs/deploy.md sets it against what Cloudflare charges. */
const DEFAULT_PRICES: Quantities = {
  requests: 0.0001,
  browser_seconds: 0.00005,
  inference_calls: 0,
  input_tokens: 0.000001,
  output_tokens: 0.000004,
};

const FREE: Quantities = { requests: 0, browser_seconds: 0, inference_calls: 0, input_tokens: 0, output_tokens: 0 };

function priceTable(env: EnvWith<"ACCOUNTS">): Quantities {
  const text = setting(env, "TILLER_PRICES");
  if (!text) return DEFAULT_PRICES;
  try {
    return { ...FREE, ...quantities.partial().parse(JSON.parse(text)) };
  } catch {
    const message = `The setting TILLER_PRICES must be JSON text such as ${JSON.stringify(DEFAULT_PRICES)}. No usage is lost.`;
    throw new TillerError("unavailable", message);
  }
}

function priced(tally: Tally, prices: Quantities): UsageReport["totals"] {
  const used: Quantities = {
    requests: billedRequests(tally),
    browser_seconds: tally.browserMs / 1000,
    inference_calls: tally.inferenceCalls,
    input_tokens: tally.inputTokens,
    output_tokens: tally.outputTokens,
  };
  const cost = Object.entries(used).reduce((sum, [name, count]) => sum + count * prices[name as keyof Quantities], 0);
  return { ...used, cost: Number(cost.toFixed(9)) };
}

export async function readMeters(
  env: EnvWith<"ACCOUNTS">,
  accountId: string,
  query: UsageQuery,
): Promise<Omit<UsageReport, "storage_bytes">> {
  const prices = priceTable(env);
  const today = dayOf(Date.now());
  const to = query.to ?? (query.from && query.from > today ? query.from : today);
  const from = query.from ?? `${to.slice(0, 7)}-01`;
  const days = await askAccount(env, accountId, (account) => account.usage(from, to));
  return {
    from,
    to,
    totals: priced(Object.values(days).reduce(addTally, EMPTY_TALLY), prices),
    days: Object.entries(days).map(([date, tally]) => ({ date, ...priced(tally, prices) })),
    prices,
  };
}
