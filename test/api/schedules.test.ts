import { afterAll, expect, test } from "vitest";
import { verdict } from "../support/accounts.ts";
import { ok } from "../support/client.ts";
import { until } from "../support/runs.ts";
import { useStack } from "../support/stack.ts";
import { restoreSample } from "../support/stored-state.ts";

const sample = restoreSample("workspace-v2");
afterAll(sample.remove);
const stack = useStack({ faults: true, env: sample.env });

const EVERY_SECOND = { cron: "* * * * * *" };
const READ = [{ read: { role: "heading" }, as: "price" }];
const save = (body) => stack.service.post("/v1/automations", { name: "Watch", ...body });
const read = async ({ id }) => ok(await stack.service.get(`/v1/automations/${id}`));
const change = async ({ id }, body) => ok(await stack.service.request("PATCH", `/v1/automations/${id}`, body));
const runsOf = async ({ id }) => ok(await stack.service.get("/v1/runs")).runs.filter((run) => run.automation_id === id);
const callbacksTo = (url) =>
  stack.site.requests.filter((request) => request.url.href === url).map(({ body }) => JSON.parse(body));

test.each([
  [{ schedule: { cron: "61 * * * *" } }, /schedule\.cron/],
  [{ schedule: { cron: "0 0 30 2 *" } }, /never/],
  [{ schedule: { cron: "2030-01-01T00:00:00" } }, /no cron/],
  [{ schedule: { cron: "0 9 * * *", timezone: "Mars/Olympus" } }, /schedule\.timezone/],
  [{ schedule: EVERY_SECOND, run: { url: "https://a.test/{{shop}}", script: READ } }, /\{\{shop\}\}/],
  [{ notify: { on: "change", output: "prize" } }, /"prize".*price/],
])("a faulty schedule or alert is refused (%#)", async (body, message) => {
  const answer = await save({ run: { script: READ }, ...body });
  expect([verdict(answer), answer.body.error.message]).toEqual(["400 invalid_request", expect.stringMatching(message)]);
});

test("a price watch calls back once for one change, skips ticks while a run goes on, and survives a restart", async () => {
  const prices = ["10.00", "10.00", "12.50"];
  const gate = Promise.withResolvers();
  const url = stack.site.page(async () => {
    await gate.promise;
    return `<h1>${prices.length > 1 ? prices.shift() : prices[0]}</h1>`;
  });
  const callback_url = stack.site.page("");
  const notify = { on: "change", output: "price" };
  const watch = ok(await save({ run: { url, script: READ, callback_url }, schedule: EVERY_SECOND, notify }));
  await until(
    async () => (await read(watch)).ticks[0]?.outcome === "skipped" && (await runsOf(watch))[0].status === "running",
  );
  await stack.service.fault("reset", { binding: "WORKSPACES" });
  expect((await runsOf(watch)).length).toBe(1);
  gate.resolve();

  await until(async () => (await runsOf(watch)).length === 4);
  expect(await change(watch, { paused: true })).toMatchObject({ paused: true, next_run_at: null });
  await until(async () => (await runsOf(watch)).every(({ callback }) => callback.state !== "pending"));
  expect(callbacksTo(callback_url)).toMatchObject([
    { type: "run.succeeded", changes: { added: [], changed: [{ before: "10.00", after: "12.50" }], removed: [] } },
  ]);
  const { ticks } = await read(watch);
  expect(new Set(ticks.map(({ at }) => at)).size).toBe(ticks.length);
});

test("a schedule that keeps failing is paused, says so, and can be started again", async () => {
  const login = { name: "Gone", value: "a-long-password", allowed_origins: [stack.site.origin] };
  const { id } = ok(await stack.service.post("/v1/credentials", login));
  const callback_url = stack.site.page("");
  const run = { script: READ, callback_url, credential_ids: [id] };
  const watch = ok(
    await save({
      run,
      schedule: { cron: "0 9 1 1 *", timezone: " asia/tokyo" },
      notify: { on: "change", output: "price" },
    }),
  );
  expect(watch.next_run_at).toMatch(/-01-01T00:00:00\.000Z$/);
  ok(await stack.service.delete(`/v1/credentials/${id}`));
  await stack.service.fault("call", {
    binding: "WORKSPACES",
    method: "updateAutomation",
    args: [watch.id, { version: 1, schedule: EVERY_SECOND }],
  });

  await until(() => callbacksTo(callback_url).length === 5);
  expect(callbacksTo(callback_url).map(({ type, schedule_paused }) => [type, schedule_paused])).toEqual([
    ...Array(4).fill(["run.failed", undefined]),
    ["run.failed", true],
  ]);
  expect(await read(watch)).toMatchObject({
    paused: true,
    next_run_at: null,
    paused_because: expect.stringContaining("5 failed"),
  });
  const mended = await change(watch, { run: { script: READ }, schedule: { cron: "0 9 1 1 *" }, paused: false });
  expect(mended.next_run_at).toMatch(/-01-01T09:00/);
  expect((await runsOf(watch)).length).toBe(5);
  expect(await change(watch, { schedule: null })).toMatchObject({ schedule: null, next_run_at: null, paused: false });
});

test("the second stored format opens whole, and a change is counted from its last run", async () => {
  const { path, runPath, answers, recorded } = sample.notes;
  for (const [each, { trigger_url: _, ...answer }] of Object.entries(answers))
    expect(ok(await stack.service.get(each)), each).toMatchObject(answer);
  expect(ok(await stack.service.post(`${runPath}/script`, {})).run.script).toMatchObject(recorded.run.script);
  const url = stack.site.page("<h1>12.50</h1><input aria-label=Item>");
  ok(await stack.service.request("PATCH", path, { run: { ...answers[path].run, url } }));
  const { changes } = ok(await stack.service.post(`${path}/runs?wait=60`, {}));
  expect(changes?.changed).toEqual([{ before: "10.00", after: "12.50" }]);
});
