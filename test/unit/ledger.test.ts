// The session's and the account's sides of metering, joined by a link that loses messages, on a clock that jumps.
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Ledger } from "../../src/account/store/ledger.ts";
import { takeRate } from "../../src/account/store/rate-window.ts";
import { billedRequests } from "../../src/account/tally.ts";
import { attempt } from "../../src/runtime/outcome.ts";
import { Billing } from "../../src/session/billing.ts";

beforeAll(() => {
  vi.useFakeTimers({ toFake: ["Date"] });
  vi.spyOn(console, "log").mockImplementation(() => {});
});
afterAll(() => vi.useRealTimers());

function memoryStorage() {
  const values = new Map();
  const database = new DatabaseSync(":memory:");
  const kv = {
    get: (key) => structuredClone(values.get(key)),
    put: (key, value) => values.set(key, structuredClone(value)),
    delete: (key) => values.delete(key),
    list: ({ start, end }) => [...values].filter(([key]) => key >= start && key < end).sort(),
  };
  const exec = (query, ...parameters) => {
    const rows = parameters.length > 0 ? database.prepare(query).all(...parameters) : (database.exec(query) ?? []);
    return Object.assign(rows, { one: () => rows[0], toArray: () => rows });
  };
  return { kv, sql: { exec } };
}

const advance = (ms) => vi.setSystemTime(Date.now() + ms);
const iso = (ms) => new Date(ms).toISOString();
const ANSWERED = { ok: true, value: {} };
const FAILED = { ok: false, failure: { code: "not_actionable", message: "" } };

function createAccount(someLimits, now = "2026-03-10T12:00:00Z") {
  vi.setSystemTime(now);
  const limits = { max_sessions: null, monthly_requests: null, ...someLimits };
  const ledger = new Ledger(memoryStorage());
  const account = { ledger, loses: undefined, reports: 0 };
  const stub = {
    admitSession: (...input) => attempt(() => ledger.admit(limits, ...input)),
    quotaHoldersBesides: async (id) => ledger.holdersBesides(id),
    forgetSession: async (id) => ledger.forget(id),
    async reportSession(report) {
      account.reports++;
      const { loses } = account;
      account.loses = undefined;
      const block = loses === "report" ? undefined : ledger.report(limits, report);
      if (loses) throw new Error("The link is down");
      return block;
    },
  };
  const sessions = new Map();
  const SESSIONS = { idFromName: (name) => name, get: (name) => sessions.get(name) };
  const env = { ACCOUNTS: { getByName: () => stub }, SESSIONS };
  let count = 0;
  account.open = async ({ ttlMs = 21_600_000, runId, profile } = {}) => {
    const info = {
      id: `ses_${String(count++).padStart(32, "0")}`,
      status: "active",
      created_at: iso(Date.now()),
      expires_at: iso(Date.now() + ttlMs),
    };
    const storage = memoryStorage();
    let billing;
    const session = {
      restart() {
        billing = new Billing(env, storage, "account", info.id);
      },
      call: (work = async () => ANSWERED, callId = crypto.randomUUID()) =>
        billing.serve({ callId, caller: {}, operation: "observe", metered: true }, work),
      refund: (callId) => billing.refund(callId),
      infer: () => billing.countInference({ calls: 1, inputTokens: 100, outputTokens: 10 }),
      heartbeat: () => billing.heartbeat(info),
      close: () => billing.release({ ...info, status: "closed", closed_at: iso(Date.now()) }, true),
    };
    session.restart();
    sessions.set(`account/${info.id}`, { returnQuota: () => billing.returnQuota() });
    await billing.admit({ runId }, info, { profile });
    return session;
  };
  account.days = () => ledger.usage("2000-01-01", "3000-01-01");
  account.total = (name) =>
    Object.values(account.days()).reduce(
      (sum, day) => sum + (name === "requests" ? billedRequests(day) : day[name]),
      0,
    );
  return account;
}

const step = fc.record({
  kind: fc.constantFrom("calls", "calls", "failures", "infer", "heartbeat", "restart", "lose report", "lose answer"),
  session: fc.nat(2),
  count: fc.integer({ min: 1, max: 30 }),
});

test("usage is exact and no quota is overdrawn, whatever is lost, repeated or restarted", async () => {
  const quota = fc.option(fc.integer({ min: 20, max: 400 }));
  const property = fc.asyncProperty(quota, fc.array(step, { maxLength: 50, size: "max" }), async (limit, steps) => {
    const account = createAccount({ monthly_requests: limit });
    const sessions = [await account.open(), await account.open(), await account.open()];
    let [answered, inferred] = [0, 0];
    const call = async (session, outcome) => {
      const work = () => new Promise((resolve) => setImmediate(resolve, outcome));
      if ((await session.call(work)).ok) answered++;
    };
    let pending = [];
    for (const { kind, session: index, count } of steps) {
      const session = sessions[index];
      const outcome = { calls: ANSWERED, failures: FAILED }[kind];
      if (outcome) pending.push(...Array.from({ length: count }, () => call(session, outcome)));
      else if (kind === "heartbeat") pending.push(session.heartbeat());
      else if (kind.startsWith("lose")) account.loses = kind.slice(5);
      else if (kind === "infer") {
        session.infer();
        inferred++;
      } else {
        await Promise.all(pending);
        pending = [];
        session.restart();
      }
      if (count % 2) await new Promise(setImmediate);
    }
    await Promise.all(pending);
    for (const session of sessions) await session.close().catch(session.close);
    expect([account.total("requests"), account.total("inputTokens")]).toEqual([answered, inferred * 100]);
    expect(answered).toBeLessThanOrEqual(limit ?? answered);
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test("a quota is used to its last request, in far fewer reports, although an idle session holds a block", async () => {
  const account = createAccount({ monthly_requests: 20_000 });
  const [busy] = [await account.open(), await account.open()];
  let answered = 0;
  while ((await busy.call()).ok) answered++;
  expect(answered).toBe(20_000);
  expect(account.reports).toBeLessThan(1000);
});

test("a failed call leaves the last request to another session", async () => {
  const account = createAccount({ monthly_requests: 1 });
  const [first, second] = [await account.open(), await account.open()];
  await first.call(async () => FAILED);
  expect(await second.call()).toEqual(ANSWERED);
  expect((await first.call()).failure.code).toBe("quota_exceeded");
});

test("at the turn of the month, browser time is split at midnight and the quota starts again", async () => {
  const account = createAccount({ monthly_requests: 1 }, "2026-03-31T23:59:53Z");
  const session = await account.open();
  expect([(await session.call()).ok, (await session.call()).ok]).toEqual([true, false]);
  advance(10_000);
  expect([(await session.call()).ok, (await session.call()).ok]).toEqual([true, false]);
  await session.close();
  expect(account.days()).toMatchObject({
    "2026-03-31": { requests: 1, browserMs: 7000 },
    "2026-04-01": { requests: 1, browserMs: 3000 },
  });
});

test("browser time stops at the session's expiry, and an outage costs one minute at most", async () => {
  const account = createAccount();
  const [short, long] = [await account.open({ ttlMs: 10_000 }), await account.open()];
  advance(3_600_000);
  await short.close();
  expect(account.total("browserMs")).toBe(10_000);
  await long.close();
  await long.close();
  expect(account.total("browserMs")).toBe(70_000);
});

test("a call that ends after its session has closed is counted", async () => {
  const account = createAccount();
  const session = await account.open();
  await session.call(async () => {
    await session.close();
    return ANSWERED;
  });
  expect(account.total("requests")).toBe(1);
});

test("a lost answer is refunded once, whether word comes during the call, after a report or after the close", async () => {
  const account = createAccount();
  const session = await account.open();
  await session.call(() => session.refund("during").then(() => ANSWERED), "during");
  for (const callId of ["reported", "closed", "kept"]) await session.call(undefined, callId);
  await session.heartbeat();
  expect(account.total("requests")).toBe(3);
  session.restart();
  for (const callId of ["reported", "reported", "never counted"]) await session.refund(callId);
  await session.close();
  await session.refund("closed");
  expect(account.total("requests")).toBe(1);
});

test("heartbeats keep a slot, and a minute of silence frees it", async () => {
  const account = createAccount({ max_sessions: 1 });
  const session = await account.open();
  for (let beat = 0; beat < 6; beat++) {
    advance(20_000);
    await expect(account.open()).rejects.toMatchObject({ code: "capacity" });
    await session.heartbeat();
  }
  advance(60_000);
  expect(account.ledger.sessions()).toMatchObject([{ status: "closed", close_reason: "browser_lost" }]);
  await account.open();
});

test("only a run waits for a profile that is in use", async () => {
  const account = createAccount();
  const sessions = [await account.open({ profile: "Shop" }), await account.open({ profile: "Shop" })];
  await account.open({ runId: "run", profile: "Bank" });
  for (const session of sessions) {
    await expect(account.open({ runId: "run", profile: "shop" })).rejects.toMatchObject({ code: "conflict" });
    await session.close();
  }
  await account.open({ runId: "run", profile: "shop" });
});

test("the embedded rate limit grants no more than the limit in any minute, and its waits are long enough", async () => {
  const takes = fc.array(fc.tuple(fc.nat(9000), fc.integer({ min: 1, max: 8 })), { maxLength: 80, size: "max" });
  const property = fc.property(fc.integer({ min: 1, max: 40 }), takes, (limit, sequence) => {
    const { kv } = memoryStorage();
    const grants = [];
    for (const [pauseMs, wanted] of sequence) {
      advance(pauseMs);
      let grant = takeRate(kv, limit, wanted);
      if (grant.granted === 0) {
        advance(grant.waitMs);
        grant = takeRate(kv, limit, wanted);
      }
      expect(grant.granted).toBeGreaterThan(0);
      grants.push(...Array(grant.granted).fill(Date.now()));
      expect(grants.filter((at) => at > Date.now() - 60_000).length).toBeLessThanOrEqual(limit);
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 50 });
});
