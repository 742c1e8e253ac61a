import { afterAll, afterEach, describe, expect, test } from "vitest";
import { atOnce, countVerdicts, inSequence, newAccount, verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { startModel } from "../support/model.ts";
import { PLANTED_SECRET } from "../support/planted-secret.ts";
import { useStack } from "../support/stack.ts";

const PRICES = { requests: 0.5, browser_seconds: 0.01, inference_calls: 2, input_tokens: 0.001, output_tokens: 0.1 };

let model;
const stack = useStack(async () => {
  model = await startModel();
  return { faults: true, env: { ...model.env, TILLER_PRICES: JSON.stringify(PRICES) } };
});
afterAll(() => model?.stop());
afterEach(() => stack.service.fault("set", { launches: [], connects: [], clockAheadMs: 0 }));

const fault = (name, body) => stack.service.fault(name, body);
const runningBrowsers = async () => (await fault("browsers")).sessions.length;
const launchesSinceTake = async () => (await fault("take")).requests.filter(({ method }) => method === "POST").length;
const counterPage = () =>
  stack.site.page(
    `<button onclick="output.value++">Add</button><output id=output>0</output><input type=password aria-label=Pin>`,
  );

test("usage is exact under concurrency and across resets of either object, and is priced from the table", async () => {
  const account = await newAccount(stack.service, { monthly_requests: 1000 });
  const browsers = await atOnce(2, () => account.open({ url: counterPage() }));
  const [first, second] = browsers;
  const read = (index) => account.get(`${browsers[index % 2].path}/${["observe", "snapshot", "preview"][index % 3]}`);
  const resetAccount = () => fault("reset", { account: account.id });
  const onFirst = (name) => fault(name, { account: account.id, session: first.id });

  const answers = await atOnce(12, read);
  await onFirst("alarm");
  await onFirst("reset");
  await resetAccount();
  const [during] = await Promise.all([atOnce(12, read), onFirst("alarm"), resetAccount()]);
  answers.push(...during);
  expect(countVerdicts(answers)).toEqual({ 200: 24 });

  await second.observe();
  await second.click("Add");
  model.reply({ count: "1" });
  const { provenance } = ok(await second.verb("extract", { instruction: "The count" }));
  expect(provenance.inferenceCalls).toBe(model.requests.length);
  expect(verdict(await second.attempt("click", { ref: "e9999" }))).toBe("422 element_not_found");
  await second.events();
  await onFirst("reset");

  const closed = await atOnce(2, (index) => browsers[index].close());
  await resetAccount();
  await first.close();
  expect(verdict(await read(0))).toBe("410 session_closed");

  const seconds =
    closed.reduce((sum, info) => sum + Date.parse(info.closed_at) - Date.parse(info.created_at), 0) / 1000;
  const calls = model.requests.length;
  expect(await account.totals()).toEqual({
    requests: 27,
    browser_seconds: seconds,
    inference_calls: calls,
    input_tokens: calls * 100,
    output_tokens: calls * 10,
    cost: expect.closeTo(27 * 0.5 + seconds * 0.01 + calls * (2 + 0.1 + 1), 6),
  });
  expect(ok(await account.get("/v1/usage?to=2020-01-01")).days).toEqual([]);
  expect(ok(await stack.service.get("/v1/usage")).totals.requests).toBe(0);
});

test("a call whose answer a reset swallows is free, unless its Idempotency-Key can fetch the answer", async () => {
  const account = await newAccount(stack.service, { monthly_requests: 3 });
  const browser = await account.open({ url: counterPage() });
  await fault("set", { losesAnswer: true });
  expect(verdict(await account.get(`${browser.path}/observe`))).toBe("503 unavailable");

  const { frame_id, targets } = ok(await account.get(`${browser.path}/observe`));
  const action = { type: "click", frame_id, ref: targets[0].ref };
  const click = () => account.post(`${browser.path}/action`, action, { "idempotency-key": "click" });
  await fault("set", { losesAnswer: true });
  expect([verdict(await click()), verdict(await click())]).toEqual(["503 unavailable", "200"]);

  const last = await inSequence(2, () => account.get(`${browser.path}/observe`));
  expect(last.map(verdict)).toEqual(["200", "402 quota_exceeded"]);
  await browser.close();
  expect((await account.totals()).requests).toBe(3);
});

test("max_sessions and monthly_requests hold exactly for calls that arrive at once", async () => {
  const account = await newAccount(stack.service, { max_sessions: 2, monthly_requests: 7 });
  await fault("take");
  const created = await atOnce(4, () => account.post("/v1/browsers"));
  expect(countVerdicts(created)).toEqual({ 201: 2, "429 capacity": 2 });
  expect(created.find(({ status }) => status === 429).headers.get("retry-after")).toBe("5");
  expect(await launchesSinceTake()).toBe(2);

  const paths = created.filter(({ status }) => status === 201).map(({ body }) => `/v1/browsers/${body.id}`);
  const answers = await atOnce(16, (index) => account.get(`${paths[index % 2]}/observe`));
  expect(countVerdicts(answers)).toEqual({ 200: 7, "402 quota_exceeded": 9 });
  ok(await account.delete(paths[0]));
  expect(verdict(await account.post("/v1/browsers"))).toBe("402 quota_exceeded");

  ok(await stack.service.request("PATCH", `/v1/accounts/${account.id}`, { limits: { monthly_requests: 8 } }));
  const further = await inSequence(2, () => account.get(`${paths[1]}/observe`));
  expect(further.map(verdict)).toEqual(["200", "402 quota_exceeded"]);
  ok(await account.delete(paths[1]));
  expect((await account.totals()).requests).toBe(8);
});

test("a session that lies idle keeps none of the quota from another", async () => {
  const account = await newAccount(stack.service, { monthly_requests: 50 });
  const [idle, busy] = [await account.open(), await account.open()];
  const answers = await inSequence(51, () => account.get(`${busy.path}/snapshot`));
  expect(answers.map(verdict)).toEqual([...Array(50).fill("200"), "402 quota_exceeded"]);
  await Promise.all([idle.close(), busy.close()]);
});

test("a warm call touches only the Worker and its session, under every kind of limit", async () => {
  const account = await newAccount(stack.service, { max_sessions: 1, requests_per_minute: 1e6, monthly_requests: 1e6 });
  const browser = await account.open({ url: counterPage() });
  // The isolate's blocks of the request rate double with use, up to 200.
  await inSequence(256, () => account.get("/v1/account"));
  await browser.observe();
  await fault("take");
  const startedAt = Date.now();
  await inSequence(10, async (index) => {
    await browser.observe();
    ok(await browser.attempt("click", { ref: browser.ref("Add") }, { "idempotency-key": `click ${index}` }));
  });
  const { lookups } = await fault("take");
  const seconds = (Date.now() - startedAt) / 1000;
  await browser.close();
  expect(lookups.filter((name) => name === "SESSIONS")).toHaveLength(20);
  // Beside the calls, the cached key is refreshed every 5 seconds and the session reports every 20.
  const periodic = Math.ceil(seconds / 5) + Math.ceil(seconds / 20);
  expect(lookups.length - 20).toBeLessThanOrEqual(periodic);
});

test("Idempotency-Key opens one browser, clicks once, and says so when an outcome is lost", async () => {
  const account = await newAccount(stack.service);
  const keyed = (key) => ({ "idempotency-key": key });
  const url = counterPage();
  await fault("take");
  const created = await atOnce(3, () => account.post("/v1/browsers", { url }, keyed("open")));
  expect(new Set(created.map((answer) => ok(answer).id)).size).toBe(1);
  expect(await launchesSinceTake()).toBe(1);

  const { id } = created[0].body;
  const observe = async () => ok(await account.get(`/v1/browsers/${id}/observe`));
  const act = (action, key) => account.post(`/v1/browsers/${id}/action`, action, keyed(key));
  const reset = () => fault("reset", { account: account.id, session: id });
  const { frame_id, targets } = await observe();
  const click = { type: "click", frame_id, ref: targets[0].ref };
  const clicks = await atOnce(3, () => act(click, "click"));
  await reset();
  clicks.push(await act(click, "click"));
  expect(countVerdicts(clicks)).toEqual({ 200: 4 });
  expect(new Set(clicks.map(({ text }) => text)).size).toBe(1);
  expect((await act({ ...click, type: "hover" }, "click")).body.error.message).toContain("different request");

  // The service's stored bytes are searched for this text when it stops.
  const typing = { type: "type", frame_id, ref: targets[1].ref, text: PLANTED_SECRET };
  expect(verdict(await act(typing, "type"))).toBe("409 stale_frame");
  const typed = ok(await act({ ...typing, frame_id: (await observe()).frame_id }, "type"));
  expect(typed.tree).toMatch(/"1"/);

  const arrived = Promise.withResolvers();
  const hanging = stack.site.page(() => void arrived.resolve());
  const navigation = { type: "navigate", frame_id: typed.frame_id, url: hanging };
  const cutShort = act(navigation, "navigate");
  await arrived.promise;
  await reset();
  expect(verdict(await cutShort)).toBe("503 unavailable");
  expect(verdict(await act(navigation, "navigate"))).toBe("409 outcome_unknown");
  expect(stack.site.requests.filter((request) => request.url.href === hanging)).toHaveLength(1);

  ok(await account.delete(`/v1/browsers/${id}`));
  expect((await act(click, "click")).text).toBe(clicks[0].text);
  expect((await account.totals()).requests).toBe(4);
});

describe("the platform's limits", () => {
  const tooFast = (seconds) => ({ status: 429, body: "Rate limit exceeded", headers: { "retry-after": seconds } });

  /** Tries to open a browser for an account with one slot, and checks that nothing is left of the attempt. */
  async function failToOpen(faults, options) {
    const account = await newAccount(stack.service, { max_sessions: 1 });
    const before = await runningBrowsers();
    await fault("set", faults);
    await fault("take");
    const answer = await account.post("/v1/browsers", options);
    const launches = await launchesSinceTake();
    await expect.poll(runningBrowsers, { timeout: 20_000 }).toBe(before);
    expect(ok(await account.get("/v1/browsers?status=active")).browsers).toEqual([]);
    expect((await account.totals()).cost).toBe(0);
    return { account, answer, launches };
  }

  test("a long wait is passed on as capacity, and the same Idempotency-Key then waits out a short one", async () => {
    const { account, answer, launches } = await failToOpen({ launches: [tooFast("120")] });
    expect([verdict(answer), answer.headers.get("retry-after"), launches]).toEqual(["429 capacity", "120", 1]);

    await fault("set", { launches: [tooFast("120"), tooFast("1")] });
    const open = () => account.post("/v1/browsers", {}, { "idempotency-key": "open" });
    expect(verdict(await open())).toBe("429 capacity");
    const { id } = ok(await open());
    expect(await launchesSinceTake()).toBe(3);
    ok(await account.delete(`/v1/browsers/${id}`));
  });

  test("a spent daily allowance is not retried", async () => {
    const spent = { ...tooFast("1"), body: "Browser time limit exceeded for today" };
    const { answer, launches } = await failToOpen({ launches: [spent] });
    expect([verdict(answer), launches]).toEqual(["429 capacity", 1]);
    const untilMidnight = 86_400 - ((Date.now() / 1000) % 86_400);
    expect(Math.abs(answer.headers.get("retry-after") - untilMidnight)).toBeLessThan(60);
  });

  test("a launch that fails is unavailable", async () => {
    const { answer } = await failToOpen({ launches: Array(20).fill({ status: 500, body: "Internal" }) });
    expect(verdict(answer)).toBe("503 unavailable");
  });

  test("a browser that cannot be connected to is closed", async () => {
    const { answer, launches } = await failToOpen({ connects: Array(20).fill({ status: 500 }) });
    expect([verdict(answer), launches]).toEqual(["503 unavailable", 1]);
  });

  test("a browser whose first page fails is closed", async () => {
    const url = stack.site.page((request) => void request.socket.destroy());
    expect(verdict((await failToOpen({}, { url })).answer)).toBe("502 navigation_failed");
  });
});
